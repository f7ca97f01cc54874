// Tells nodes that are down from nodes that cannot be seen from here.
import { QUORUM } from '../health/expectation.ts'
import type { Failure } from '../ssh/failure.ts'
import { plural } from '../words.ts'
import type { ObservedNode } from './observed.ts'
import type { Banner } from './views.ts'

export type PathVerdict = {
  /** Nodes whose failure says nothing about them, with the reason. */
  hidden: Map<string, string>
  banner: Banner | null
}

const NOT_BOOKED = 'Their state is unknown, and this time is not booked as downtime.'

/** The last time that something at the cluster answered this machine. */
function lastWitness(nodes: ObservedNode[]): number {
  return nodes.reduce((latest, { contact, facts, contactSince }) => {
    if (contact.status === 'up') return Math.max(latest, facts.host?.readAt ?? 0, contactSince)
    const answers = contact.status === 'asking' || (contact.status === 'down' && contact.failure.pathWorks)
    const isTriedAgain = contact.status === 'down' && contact.failure.retrying
    if (!answers) return latest
    // A node that is blocked, or waits for a person, is not tried again, so it vouches only for the attempts that began with its own.
    return Math.max(latest, isTriedAgain ? Number.POSITIVE_INFINITY : contactSince + 1)
  }, 0)
}

export function judgePath(nodes: ObservedNode[]): PathVerdict {
  const witness = lastWitness(nodes)
  // One or two names that never worked are more likely wrong or down than cut off.
  const enoughToTell = nodes.length >= QUORUM || nodes.every((node) => node.facts.host)
  const cutOff = nodes.flatMap((node): { node: ObservedNode; failure: Failure }[] => {
    if (node.contact.status !== 'down') return []
    const { failure } = node.contact
    const unwitnessed = !failure.pathWorks && failure.kind !== 'config' && enoughToTell && witness <= node.contactSince
    return failure.jump !== null || failure.kind === 'no-network' || unwitnessed ? [{ node, failure }] : []
  })
  const hidden = new Map(
    cutOff.map(({ node, failure }) => [
      node.name,
      failure.jump === null
        ? `Cannot be seen from here. ${failure.summary}`
        : `Behind ${failure.jump}, which is not connected`,
    ]),
  )
  const first = cutOff.find(({ failure }) => failure.jump !== null) ?? cutOff[0]
  if (!first) return { hidden, banner: null }
  const { failure, node } = first
  // A node that is up or connecting is about to answer, or to fail as well.
  const undecided =
    failure.jump === null && nodes.some(({ contact }) => contact.status === 'up' || contact.status === 'connecting')
  if (undecided) return { hidden, banner: null }
  const title =
    failure.jump !== null
      ? `Cannot see ${plural(hidden.size, 'node')}: no connection to ${failure.jump}`
      : failure.kind === 'no-network'
        ? 'Cannot see the cluster: this computer has no network'
        : 'Cannot see the cluster, cause unknown'
  const advice =
    failure.jump === null
      ? 'No node answers. Check your own network or VPN first; it could still be the provider.'
      : failure.action
  const detail = [`${failure.summary.replace(/\.?$/, '.')} ${advice} ${NOT_BOOKED}`, failure.evidence].join('\n')
  return { hidden, banner: { title, detail, since: node.contactSince, canRetry: true } }
}
