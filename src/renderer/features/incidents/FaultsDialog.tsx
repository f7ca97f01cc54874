import type { ClusterView } from '../../../core/fleet/views.ts'
import type { IncidentFault } from '../../../core/incidents/events.ts'
import { faultKey } from '../../../core/incidents/incident.ts'
import { findingText, marked } from '../../ui/copied-text.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { FindingCard } from '../../ui/FindingCard.tsx'

type Props = { cluster: ClusterView; faults: IncidentFault[]; onClose: () => void }

export function FaultsDialog({ cluster, faults, onClose }: Props) {
  return (
    <Dialog label="What was seen" className="wide" onClose={onClose}>
      <div className="stack">
        <div className="row">
          <h2>What was seen</h2>
          <button type="button" className="button push" onClick={onClose}>
            Close
          </button>
        </div>
        {faults.map((fault, at) => {
          const { node, check, device, summary, action, evidence, gpus } = fault
          const finding = {
            check,
            device,
            summary,
            action,
            evidence,
            label: '',
            severity: 'critical',
            occurredAt: fault.at,
          } as const
          return (
            <FindingCard
              key={faultKey(fault)}
              finding={{ ...finding, summary: `${node}: ${summary}` }}
              folded={at > 0}
              copyText={() =>
                marked(findingText(finding, `${node} in ${cluster.settings.name}`, gpus), cluster.simulated)
              }
            />
          )
        })}
      </div>
    </Dialog>
  )
}
