import type { Database } from 'better-sqlite3'
import { eventBodies, type FleetBody } from '../../core/fleet/events.ts'
import type { Aggregate } from '../../core/journal/aggregate.ts'
import { AGGREGATES } from '../../core/journal/aggregates.ts'
import { refold } from './documents.ts'
import { CLOCK_ORDER, EVENT_COLUMNS, type EventRow, eventOf } from './event-rows.ts'
import { statement } from './statement.ts'

/** The fleet's tables, whose rows depend on the order of the events. */
const ORDERED = ['mutes', 'clearances', 'state_changes', 'open_observations', 'periods_observed']

/** The tables that hold nothing but a fold of the journal. */
export const PROJECTIONS = [...ORDERED, 'documents', 'document_events']

/** What each event does to the fleet's tables. A statement can name the event's fields, and `@body` as JSON. */
const EFFECTS: Record<FleetBody['type'], string> = {
  'finding.muted': `REPLACE INTO mutes VALUES (@clusterId, @node, @key, @severity, @reason, @until, @author, @body -> 'parts')`,
  'finding.unmuted': 'DELETE FROM mutes WHERE cluster_id = @clusterId AND node = @node AND key = @key',
  'finding.cleared': 'REPLACE INTO clearances VALUES (@clusterId, @node, @key, @bootId, @mark)',
  'node.state': 'INSERT INTO state_changes VALUES (@clusterId, @node, @occurredAt, @state, @summary)',
  'observation.opened': `
    INSERT INTO open_observations VALUES (@clusterId, @node, @bootId, @check, @device, @severity, @occurredAt)
    ON CONFLICT DO UPDATE SET severity = excluded.severity, since = min(since, excluded.since)`,
  'observation.closed': `
    DELETE FROM open_observations
    WHERE cluster_id = @clusterId AND node = @node AND boot_id = @bootId AND check_id = @check AND device = @device`,
  // A period that carries on from another lengthens it, so a day's watching is one row and not 288.
  'period.observed': `
    INSERT INTO periods_observed VALUES (
      @clusterId,
      coalesce((
        SELECT min(from_at) FROM periods_observed INDEXED BY periods_by_time
        WHERE cluster_id = @clusterId AND to_at = @from AND nodes = @nodes AND faulty = coalesce(@faulty, '?')
      ), @from),
      @to,
      @nodes,
      coalesce(@faulty, '?')
    ) ON CONFLICT DO UPDATE SET to_at = max(to_at, excluded.to_at)`,
}

/** Returns the rows that were understood. */
function applyEffects(db: Database, rows: EventRow[]): EventRow[] {
  return rows.filter((row) => {
    const event = Object.hasOwn(EFFECTS, row.type) ? eventOf(row, eventBodies) : null
    if (event)
      statement(db, EFFECTS[event.body.type]).run({
        ...event.body,
        author: row.author,
        occurredAt: row.occurredAt,
        body: row.body,
      })
    return event !== null
  })
}

/** Returns the rows that were understood. */
function foldDocuments(db: Database, rows: EventRow[]): EventRow[] {
  const link = statement(db, 'INSERT INTO document_events VALUES (?, ?, ?)')
  return AGGREGATES.flatMap((aggregate: Aggregate) => {
    const changed = new Set<string>()
    const understood = rows.filter((row) => {
      const event = row.type.startsWith(`${aggregate.prefix}.`) ? eventOf(row, aggregate.bodies) : null
      for (const id of event ? aggregate.idsOf(event.body) : []) {
        link.run(aggregate.kind, id, row.id)
        changed.add(id)
      }
      return event !== null
    })
    refold(db, aggregate, changed)
    return understood
  })
}

/** Folds in events that come after all others. Returns those that nothing understood. The caller holds the transaction. */
export function projectLatest(db: Database, rows: EventRow[]): EventRow[] {
  const understood = new Set([...applyEffects(db, rows), ...foldDocuments(db, rows)])
  return rows.filter((row) => !understood.has(row))
}

const allRows = (db: Database) => statement<EventRow>(db, `SELECT ${EVENT_COLUMNS} FROM events ${CLOCK_ORDER}`).all()

/** Folds in events from another journal, which may belong anywhere in the order. */
export function projectMerged(db: Database, rows: EventRow[]): void {
  foldDocuments(db, rows)
  if (!rows.some((row) => Object.hasOwn(EFFECTS, row.type))) return
  for (const table of ORDERED) db.exec(`DELETE FROM ${table}`)
  applyEffects(db, allRows(db))
}

export function rebuildProjections(db: Database): void {
  for (const table of PROJECTIONS) db.exec(`DELETE FROM ${table}`)
  projectLatest(db, allRows(db))
}
