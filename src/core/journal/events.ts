import { z } from 'zod'

const ofCluster = z.object({ clusterId: z.string() })
const ofNode = ofCluster.extend({ node: z.string() })
const ofFinding = ofNode.extend({ key: z.string() })
const severity = z.enum(['info', 'warning', 'critical'])

/** Overlapping observations with one key, from any monitor, are of the same fault. */
const observationKey = ofNode.extend({ bootId: z.string(), check: z.string(), device: z.string() })

/** The version of the bodies below. An event of a later version, or of an unknown type, is kept and not folded. */
export const EVENT_VERSION = 1

export const eventBodies = z.discriminatedUnion('type', [
  // The settings are checked when they are saved and when they are used, so that a fold never drops a cluster.
  ofCluster.extend({ type: z.literal('cluster.saved'), settings: z.record(z.string(), z.unknown()) }),
  ofCluster.extend({ type: z.literal('cluster.removed') }),
  ofFinding.extend({
    type: z.literal('finding.muted'),
    severity,
    parts: z.array(z.string()),
    reason: z.string(),
    until: z.number(),
  }),
  ofFinding.extend({ type: z.literal('finding.unmuted') }),
  ofFinding.extend({ type: z.literal('finding.cleared'), bootId: z.string(), mark: z.number() }),
  ofNode.extend({
    type: z.literal('node.state'),
    state: z.enum(['healthy', 'warning', 'critical', 'unreachable', 'unknown']),
    summary: z.string().nullable(),
  }),
  observationKey.extend({
    type: z.literal('observation.opened'),
    severity,
    summary: z.string(),
    evidence: z.string(),
    gpus: z.array(z.object({ uuid: z.string().nullable(), serial: z.string().nullable() })),
  }),
  observationKey.extend({ type: z.literal('observation.closed') }),
  /** The state of every node in the host list was known from `from` to `to`. */
  ofCluster.extend({ type: z.literal('period.observed'), from: z.number(), to: z.number(), nodes: z.string() }),
])

export type EventBody = z.infer<typeof eventBodies>
export type ObservationKey = z.infer<typeof observationKey>

export type NewEvent = {
  body: EventBody
  /** When it happened, which may be long before it is written. */
  occurredAt: number
  /** The event that this one corrects. */
  supersedes?: string
}

export type JournalEvent = NewEvent & {
  id: string
  author: string
  /** The database that first held it, and its place in that database's own events: together, the sync cursor. */
  origin: string
  sequence: number
  clock: string
}
