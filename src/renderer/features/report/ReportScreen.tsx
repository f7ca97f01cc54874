import type { ClusterView } from '../../../core/fleet/views.ts'

export function ReportScreen(_props: { cluster: ClusterView }) {
  return null
}
