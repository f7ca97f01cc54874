import { foldHosts } from '../hosts/fold.ts'
import { type ClusterSettings, type Group, namesIn } from './cluster.ts'
import type { NodeGroup } from './groups.ts'
import type { NodeView } from './views.ts'

/** Looks up where a node stands in the cluster. */
export function labelsOf(settings: ClusterSettings): (name: string) => Pick<NodeView, 'spare' | 'switch'> {
  const spares = new Set(namesIn(settings.spares))
  const switches = new Map(settings.switches.flatMap(({ name, hosts }) => namesIn(hosts).map((host) => [host, name])))
  return (name) => ({ spare: spares.has(name), switch: switches.get(name) ?? null })
}

export function capacityOf(nodes: NodeView[], settings: ClusterSettings): { usable: number; paid: number } {
  const compute = nodes.filter((node) => node.role === 'compute')
  const usable = compute.filter(
    ({ state, unknownReason }) => state === 'healthy' || (state === 'warning' && !unknownReason),
  ).length
  return { usable, paid: settings.paidNodes ?? compute.length }
}

/** A learned group in the form in which a person can save it. */
export const editableGroup = ({ role, members, expected }: NodeGroup): Group => ({
  name: expected.group,
  hosts: foldHosts(members.map(({ name }) => name)),
  role,
  gpus: expected.gpus,
  ports: expected.ports,
  mounts: expected.peers > 0 ? expected.mounts : null,
})
