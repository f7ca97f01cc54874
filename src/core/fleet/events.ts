import { z } from 'zod'

const ofCluster = z.object({ clusterId: z.string() })
const ofNode = ofCluster.extend({ node: z.string() })
const ofFinding = ofNode.extend({ key: z.string() })
const severity = z.enum(['info', 'warning', 'critical'])

/** Overlapping observations with one key, from any monitor, are of the same fault. */
const observationKey = ofNode.extend({ bootId: z.string(), check: z.string(), device: z.string() })

export const observationBodies = z.discriminatedUnion('type', [
  observationKey.extend({
    type: z.literal('observation.opened'),
    severity,
    summary: z.string(),
    evidence: z.string(),
    /** When the monitor saw it, which may be long after it began. */
    seenAt: z.number().optional(),
    /**
     * What vouches for its start: the kernel log, a call that has hung since then, or the reading before, which lacked
     * it. With none of them it was there at the first look, and may be older.
     */
    began: z.enum(['logged', 'call', 'watched']).optional(),
    gpus: z.array(z.object({ uuid: z.string().nullable(), serial: z.string().nullable() })),
  }),
  observationKey.extend({ type: z.literal('observation.closed') }),
])

export const eventBodies = z.discriminatedUnion('type', [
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
  ...observationBodies.options,
  /** The state of every node in the host list was known from `from` to `to`. Those in `faulty` had a critical finding. */
  ofCluster.extend({
    type: z.literal('period.observed'),
    from: z.number(),
    to: z.number(),
    nodes: z.string(),
    faulty: z.string().nullable().default(null),
  }),
])

export type FleetBody = z.input<typeof eventBodies>
export type ObservationKey = z.infer<typeof observationKey>
