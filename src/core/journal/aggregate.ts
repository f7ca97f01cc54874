import type { z } from 'zod'
import type { Body, JournalEvent } from './event.ts'
import type { Conflict } from './register.ts'

export type TimelineEntry = {
  /** The event behind it. */
  id: string
  at: number
  /** Such as "fault", "note", "ticket" or "evidence". */
  kind: string
  title: string
  text: string
  author: string
}

/** What the events of one thing add up to. It is stored as JSON, and found by the fields named here. */
export type Doc = {
  id: string
  /** Null for what was recorded outside any saved cluster. */
  clusterId: string | null
  at: number
  /** Null while it lasts. Left out for what has no length. */
  until?: number | null
  /** The incident in whose timeline and search results it belongs. */
  incidentId?: string | null
  timeline?: TimelineEntry[]
  conflicts?: Conflict[]
}

/**
 * A kind of thing that the journal tells of. The store folds a thing's events again whenever it gets another, always
 * in clock order, so the order in which logs are merged cannot matter.
 */
export type Aggregate<B extends Body = Body, D extends Doc = Doc> = {
  kind: string
  /** It gets the events whose type is this word, a full stop and more. */
  prefix: string
  bodies: z.ZodType<B>
  /** An event that names several things joins them: each is then folded from the events of all. */
  idsOf(body: B): string[]
  /** Must not throw, whatever valid events it gets, because they may come from a colleague. Null stores nothing. */
  fold(id: string, events: JournalEvent<B>[]): D | null
  /** The text that a search looks in. */
  words?(doc: D): string
}
