import type { FleetUpdate, OpenQuestion } from '../../../core/fleet/api.ts'
import { namesIn } from '../../../core/fleet/cluster.ts'
import type { ClusterView, NodeView } from '../../../core/fleet/views.ts'
import { compareHosts } from '../../../core/hosts/order.ts'

export type Fleet = {
  clusters: ClusterView[]
  questions: OpenQuestion[]
  /** By cluster id, in host order. */
  nodes: ReadonlyMap<string, NodeView[]>
}

export const EMPTY_FLEET: Fleet = { clusters: [], questions: [], nodes: new Map() }

function merge(known: NodeView[], changed: NodeView[]): NodeView[] {
  const byName = new Map([...known, ...changed].map((node) => [node.name, node]))
  const nodes = [...byName.values()]
  return nodes.length === known.length ? nodes : nodes.sort((a, b) => compareHosts(a.name, b.name))
}

/** A node that did not change keeps its identity, which is what spares its tile a redraw. */
export function applyUpdate(fleet: Fleet, update: FleetUpdate): Fleet {
  const clusters = update.clusters ?? fleet.clusters
  const nodes = new Map<string, NodeView[]>()
  for (const { id, settings } of clusters) {
    const changed = update.nodes[id]
    const known = fleet.nodes.get(id) ?? []
    const merged = changed ? merge(known, changed) : known
    // No update names a node that has left, so the host list is what says so.
    const sameHosts = fleet.clusters.some((old) => old.id === id && old.settings.hosts === settings.hosts)
    const members = sameHosts ? null : new Set(namesIn(settings.hosts))
    nodes.set(id, members ? merged.filter((node) => members.has(node.name)) : merged)
  }
  return { clusters, questions: update.questions ?? fleet.questions, nodes }
}
