import type { ClusterView } from '../../../core/fleet/views.ts'

export function HardwareScreen(_props: { cluster: ClusterView }) {
  return null
}
