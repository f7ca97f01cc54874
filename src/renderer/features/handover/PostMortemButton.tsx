import type { ClusterView } from '../../../core/fleet/views.ts'
import type { IncidentView } from '../../../core/incidents/api.ts'

export function PostMortemButton(_props: { cluster: ClusterView; incident: IncidentView }) {
  return null
}
