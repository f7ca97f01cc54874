import type { ClusterView } from '../../../core/fleet/views.ts'

export function HandoverScreen(_props: { cluster: ClusterView }) {
  return null
}
