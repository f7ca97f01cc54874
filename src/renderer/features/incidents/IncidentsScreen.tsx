import type { ClusterView } from '../../../core/fleet/views.ts'

export function IncidentsScreen(_props: { cluster: ClusterView }) {
  return null
}
