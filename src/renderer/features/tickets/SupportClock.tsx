import type { ClusterView } from '../../../core/fleet/views.ts'

export function SupportClock(_props: { cluster: ClusterView }) {
  return null
}
