import type { ClusterView } from '../../../core/fleet/views.ts'

export function TicketBoard(_props: { cluster: ClusterView }) {
  return null
}
