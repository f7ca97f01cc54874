import { Activity } from 'lucide-react'
import { openIncident } from './actions.ts'
import { incidentsOn } from './condition.ts'
import { useOpenIncidents } from './open-incidents.ts'

/** Leads from a node to its open incident, or opens one. */
export function IncidentButton({ clusterId, node }: { clusterId: string; node: string }) {
  const [incident] = incidentsOn(
    useOpenIncidents((open) => open.incidents),
    [node],
  )
  return (
    <div className="row">
      <button type="button" className="button small" onClick={() => openIncident(clusterId, node)}>
        <Activity size={12} />
        Open incident
      </button>
      <p className="note clip" title={incident?.title}>
        {incident ? (
          <>
            <span className="mono">{incident.id}</span> · {incident.owner ?? 'no owner'}
          </>
        ) : (
          'None is open, so this starts one.'
        )}
      </p>
    </div>
  )
}
