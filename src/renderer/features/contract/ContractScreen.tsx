import type { ClusterView } from '../../../core/fleet/views.ts'

export function ContractScreen(_props: { cluster: ClusterView }) {
  return null
}
