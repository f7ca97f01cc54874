// What a brief says of the nodes: from live readings where there are any, and otherwise from the journal.
import { causeOf } from '../fleet/causes.ts'
import type { Fault } from '../fleet/faults.ts'
import type { NodeView } from '../fleet/views.ts'

/** Nodes that have one thing the matter with them. */
export type NodeTrouble = { nodes: string[]; why: string; since: number }

export type NodeFacts = {
  /** Null when the nodes are read now. Otherwise the end of the last period that anyone observed, if any. */
  recorded: { until: number | null } | null
  unusable: NodeTrouble[]
  unknown: NodeTrouble[]
  /** With recorded facts, `ready` means only that no fault is on record. */
  spares: { ready: string[]; notReady: string[] }
}

function alike(troubles: { node: string; why: string; since: number }[]): NodeTrouble[] {
  return [...Map.groupBy(troubles, ({ why }) => why)]
    .map(([why, same]) => ({
      why,
      nodes: [...new Set(same.map(({ node }) => node))],
      since: same.reduce((earliest, { since }) => Math.min(earliest, since), Infinity),
    }))
    .sort((a, b) => a.since - b.since)
}

function sparesOf(spares: string[], troubles: NodeTrouble[]): NodeFacts['spares'] {
  const troubled = new Set(troubles.flatMap(({ nodes }) => nodes))
  return { ready: spares.filter((name) => !troubled.has(name)), notReady: spares.filter((name) => troubled.has(name)) }
}

export function liveNodeFacts(nodes: NodeView[]): NodeFacts {
  const isOut = ({ state }: NodeView) => state === 'critical' || state === 'unreachable'
  const unusable = alike(
    nodes.filter(isOut).map(({ name, state, stateSince, findings }) => {
      const worst = findings.find(({ muted }) => !muted)
      return { node: name, why: worst?.summary ?? state, since: worst?.since ?? stateSince }
    }),
  )
  const unknown = alike(
    nodes
      .filter((node) => !isOut(node) && (node.state === 'unknown' || node.unknownReason !== null))
      .map(({ name, stateSince, unknownReason, lastKnown }) => ({
        node: name,
        why: `${unknownReason ?? 'Not read'}${lastKnown ? ` (last known: ${lastKnown})` : ''}`,
        since: stateSince,
      })),
  )
  const spares = nodes.flatMap(({ name, spare }) => (spare ? name : []))
  return { recorded: null, unusable, unknown, spares: sparesOf(spares, [...unusable, ...unknown]) }
}

export function recordedNodeFacts(open: Fault[], spares: string[], until: number | null): NodeFacts {
  const unusable = alike(
    open.flatMap(({ node, check, spells }) => {
      const last = spells.at(-1)
      return last?.severity === 'critical' && causeOf(check) ? { node, why: last.summary, since: last.from } : []
    }),
  )
  return { recorded: { until }, unusable, unknown: [], spares: sparesOf(spares, unusable) }
}
