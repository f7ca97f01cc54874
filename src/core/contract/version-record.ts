import { z } from 'zod'
import type { Aggregate, Doc } from '../journal/aggregate.ts'
import type { JournalEvent } from '../journal/event.ts'
import { type Conflict, register } from '../journal/register.ts'
import { id, instant } from '../request-parts.ts'
import { utcText } from '../time.ts'

const ofVersion = z.object({ clusterId: id, versionId: id })

/** The text is stored as typed and is not parsed here, because a newer Warroom may know more clauses. */
const bodies = z.discriminatedUnion('type', [
  /** A correction has the same `versionId`, and supersedes what its author had seen, a withdrawal too. */
  ofVersion.extend({ type: z.literal('contract.saved'), text: z.string(), effectiveFrom: instant }),
  ofVersion.extend({ type: z.literal('contract.withdrawn') }),
])

export type VersionBody = z.output<typeof bodies>

/** `at` is when it was first saved. */
export type VersionRecord = Doc & {
  author: string
  text: string
  effectiveFrom: number
  withdrawn: boolean
  /** The last correction or withdrawal. */
  changed: { author: string; at: number } | null
  heads: string[]
  conflicts: Conflict[]
}

const describe = ({ body }: JournalEvent<VersionBody>): string =>
  body.type === 'contract.saved' ? `# Holds from ${utcText(body.effectiveFrom)}\n${body.text}` : 'Withdrawn'

/** The contract in one side of a conflict, or null where that side withdrew it. */
export const rivalText = (described: string): string | null => /\n(.*)/s.exec(described)?.[1] ?? null

export const versionRecords: Aggregate<VersionBody, VersionRecord> = {
  kind: 'contract',
  prefix: 'contract',
  bodies,
  idsOf: (body) => [body.versionId],
  fold(id, events) {
    const [first] = events
    const saved = events.flatMap(({ body }) => (body.type === 'contract.saved' ? body : [])).at(-1)
    const { current, heads, conflicts } = register('contract', events, describe)
    if (!first || !saved || !current) return null
    return {
      id,
      clusterId: saved.clusterId,
      at: first.occurredAt,
      author: first.author,
      text: saved.text,
      effectiveFrom: saved.effectiveFrom,
      withdrawn: current.body.type === 'contract.withdrawn',
      changed: current === first ? null : { author: current.author, at: current.occurredAt },
      heads,
      conflicts,
    }
  },
}
