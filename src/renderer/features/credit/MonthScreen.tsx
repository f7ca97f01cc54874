import type { ClusterView } from '../../../core/fleet/views.ts'

export function MonthScreen(_props: { cluster: ClusterView }) {
  return null
}
