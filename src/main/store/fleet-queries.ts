// Reads the fleet's projections.
import { type Cluster, clusterSettings } from '../../core/fleet/cluster.ts'
import { noSilences, type Silences } from '../../core/fleet/silences.ts'
import type { Mute, NodeDetail } from '../../core/fleet/views.ts'
import type { Severity } from '../../core/health/finding.ts'
import type { ObservationKey } from '../../core/journal/events.ts'
import type { Database } from './database.ts'

export function savedClusters(db: Database): (Cluster & { eventId: string })[] {
  return db
    .prepare<[], { id: string; settings: string; eventId: string }>(
      'SELECT id, settings, event_id AS eventId FROM clusters ORDER BY rowid',
    )
    .all()
    .map((row) => ({ ...row, settings: clusterSettings.parse(JSON.parse(row.settings)) }))
}

/** By node. */
export function silencesOf(db: Database, clusterId: string): Map<string, Silences> {
  const byNode = new Map<string, Silences>()
  const of = (node: string) => {
    const silences = byNode.get(node) ?? noSilences()
    byNode.set(node, silences)
    return silences
  }
  type Keyed = { node: string; key: string }
  const mutes = db.prepare<[string], Keyed & Omit<Mute, 'parts'> & { parts: string }>(
    'SELECT node, key, severity, reason, until, author, parts FROM mutes WHERE cluster_id = ?',
  )
  for (const { node, key, parts, ...mute } of mutes.all(clusterId))
    of(node).mutes.set(key, { ...mute, parts: JSON.parse(parts) })
  const clearances = db.prepare<[string], Keyed & { bootId: string; mark: number }>(
    'SELECT node, key, boot_id AS bootId, mark FROM clearances WHERE cluster_id = ?',
  )
  for (const { node, key, ...cleared } of clearances.all(clusterId)) of(node).clearances.set(key, cleared)
  return byNode
}

/** Newest first. */
export const stateChanges = (db: Database, clusterId: string, node: string, limit: number): NodeDetail['changes'] =>
  db
    .prepare<[string, string, number], NodeDetail['changes'][number]>(
      'SELECT at, state, summary FROM state_changes WHERE cluster_id = ? AND node = ? ORDER BY rowid DESC LIMIT ?',
    )
    .all(clusterId, node, limit)

export type OpenObservation = ObservationKey & { severity: Severity; since: number }

export const openObservations = (db: Database, clusterId: string, node: string): OpenObservation[] =>
  db
    .prepare<[string, string], OpenObservation>(
      `SELECT cluster_id AS clusterId, node, boot_id AS bootId, check_id AS "check", device, severity, since
       FROM open_observations WHERE cluster_id = ? AND node = ?`,
    )
    .all(clusterId, node)
