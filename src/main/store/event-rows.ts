import type { z } from 'zod'
import { type Body, EVENT_VERSION, type JournalEvent } from '../../core/journal/event.ts'

/** An event as it is stored and exchanged, whether or not this version understands it. */
export type EventRow = Omit<JournalEvent, 'body' | 'supersedes'> & {
  type: string
  version: number
  /** Ids with spaces between them. */
  supersedes: string | null
  /** JSON, without the type. */
  body: string
}

export const EVENT_COLUMNS =
  'events.id, origin, sequence, clock, author, occurred_at AS occurredAt, type, version, supersedes, body'

export const CLOCK_ORDER = 'ORDER BY clock, id'

/** Null for an event that the schema, or this version, does not know. */
export function eventOf<B extends Body>(row: EventRow, bodies: z.ZodType<B>): JournalEvent<B> | null {
  const { type, version, supersedes, body, ...rest } = row
  const known = version <= EVENT_VERSION ? bodies.safeParse({ ...JSON.parse(body), type }) : null
  return known?.success ? { ...rest, supersedes: supersedes?.split(' ') ?? [], body: known.data } : null
}
