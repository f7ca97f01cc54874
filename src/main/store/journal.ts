import { randomUUID } from 'node:crypto'
import type { Database } from 'better-sqlite3'
import { nextClock } from '../../core/journal/clock.ts'
import { EVENT_VERSION, eventBodies, type JournalEvent, type NewEvent } from '../../core/journal/events.ts'
import { PROJECTIONS, project } from './projections.ts'

/** Writes the events and their projections in one transaction, which is on disk when this returns. */
export function appendEvents(db: Database, author: string, events: NewEvent[], now: number): void {
  const single = <Value>(sql: string, ...values: string[]) =>
    db
      .prepare<string[], Value>(sql)
      .pluck()
      .get(...values)
  // An immediate transaction waits for another writer. The default kind fails when it finds one.
  db.transaction(() => {
    const origin = single<string>(`SELECT value FROM meta WHERE key = 'origin'`) ?? ''
    let sequence = single<number | null>('SELECT max(sequence) FROM events WHERE origin = ?', origin) ?? 0
    let clock = single<string | null>('SELECT max(clock) FROM events') ?? null
    const insert = db.prepare('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)')
    for (const event of events) {
      clock = nextClock(clock, now)
      sequence += 1
      const { type, ...body } = event.body
      const id = randomUUID()
      const occurredAt = Math.round(event.occurredAt)
      const supersedes = event.supersedes ?? null
      insert.run(id, origin, sequence, clock, author, occurredAt, type, EVENT_VERSION, supersedes, JSON.stringify(body))
      project(db, { ...event, id, origin, sequence, clock, author, occurredAt })
    }
  }).immediate()
}

type Row = Omit<JournalEvent, 'body' | 'supersedes'> & { type: string; body: string }

/** Folds the whole journal again, in clock order. The caller holds the transaction. */
export function rebuildProjections(db: Database): void {
  for (const table of PROJECTIONS) db.exec(`DELETE FROM ${table}`)
  const rows = db
    .prepare<[number], Row>(
      `SELECT id, origin, sequence, clock, author, occurred_at AS occurredAt, type, body
       FROM events WHERE version <= ? ORDER BY clock, origin`,
    )
    .all(EVENT_VERSION)
  for (const { type, body, ...row } of rows) {
    const known = eventBodies.safeParse({ ...JSON.parse(body), type })
    if (known.success) project(db, { ...row, body: known.data })
  }
}
