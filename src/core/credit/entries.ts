// What people add to the books: outages that no monitor saw, and time that is left out.
import { z } from 'zod'
import type { Aggregate, Doc } from '../journal/aggregate.ts'
import { instant } from '../request-parts.ts'
import { OUTAGE_CAUSES } from './outage.ts'
import { EXCLUSIONS } from './terms.ts'

const common = z.object({ nodes: z.array(z.string()), from: instant, to: instant, note: z.string() })

const entry = z.discriminatedUnion('kind', [
  common.extend({ kind: z.literal('outage'), cause: z.enum(OUTAGE_CAUSES) }),
  /** No nodes means all of them. */
  common.extend({ kind: z.enum(EXCLUSIONS), announcedAt: instant.nullable() }),
])

export type Entry = z.output<typeof entry>

const bodies = z.discriminatedUnion('type', [
  /** The id is a hash of the content, so the same row is the same entry on every computer. */
  z.object({ type: z.literal('entry.recorded'), entryId: z.string(), clusterId: z.string().nullable(), entry }),
  z.object({ type: z.literal('entry.withdrawn'), entryId: z.string() }),
])

export type EntryBody = z.output<typeof bodies>

export type EntryRecord = Doc & {
  entry: Entry
  author: string
  /** The withdrawals that stand. Only a recording that supersedes them brings it back: a second import does not. */
  withdrawals: string[]
}

export const entries: Aggregate<EntryBody, EntryRecord> = {
  kind: 'entry',
  prefix: 'entry',
  bodies,
  idsOf: (body) => [body.entryId],
  fold(id, events) {
    const recorded = events.findLast(({ body }) => body.type === 'entry.recorded')
    if (recorded?.body.type !== 'entry.recorded') return null
    const superseded = new Set(events.flatMap((event) => event.supersedes))
    const withdrawals = events.flatMap((event) =>
      event.body.type === 'entry.withdrawn' && !superseded.has(event.id) ? event.id : [],
    )
    const { clusterId, entry } = recorded.body
    return { id, clusterId, at: entry.from, until: entry.to, entry, author: recorded.author, withdrawals }
  },
}
