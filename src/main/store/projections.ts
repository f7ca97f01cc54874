import type { Database } from 'better-sqlite3'
import type { EventBody, JournalEvent } from '../../core/journal/events.ts'

/** The tables that hold nothing but a fold of the journal. */
export const PROJECTIONS = ['clusters', 'mutes', 'clearances', 'state_changes', 'open_observations', 'periods_observed']

/** What each event does to them. A statement can name the event's fields, and `@body` for the body as JSON. */
const EFFECTS: Record<EventBody['type'], string> = {
  'cluster.saved': `
    INSERT INTO clusters VALUES (@clusterId, @body -> 'settings', @id)
    ON CONFLICT DO UPDATE SET settings = excluded.settings, event_id = excluded.event_id`,
  'cluster.removed': 'DELETE FROM clusters WHERE id = @clusterId',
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
  'period.observed': 'INSERT INTO periods_observed VALUES (@clusterId, @from, @to, @nodes)',
}

export function project(db: Database, { id, author, occurredAt, body }: JournalEvent): void {
  db.prepare(EFFECTS[body.type]).run({ ...body, id, author, occurredAt, body: JSON.stringify(body) })
}
