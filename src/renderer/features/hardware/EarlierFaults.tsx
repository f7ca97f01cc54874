import type { ClusterView } from '../../../core/fleet/views.ts'
import type { IncidentView } from '../../../core/incidents/api.ts'
import { utcTime } from '../../ui/format.ts'
import { useQuery } from '../../ui/use-query.ts'
import { showGpu } from './store.ts'
import './hardware.css'

/** Such as "Second fault in 19 days", which opens that GPU's history. Nothing for a first fault. */
export function EarlierFaults({ cluster, incident }: { cluster: ClusterView; incident: IncidentView }) {
  const { data } = useQuery('hardware.earlier', { clusterId: cluster.id, incidentId: incident.id }, cluster.revision)
  if (!data) return null
  const working = data.faults.slice(-10).map(({ at, node, summary }) => `${utcTime(at)}, ${node}: ${summary}`)
  return (
    <button type="button" className="hardware-link" title={working.join('\n')} onClick={() => showGpu(data.gpu)}>
      {data.phrase}
    </button>
  )
}
