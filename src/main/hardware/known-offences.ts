// Every view needs all the faults there have been, so they are read once, and then only those that have changed.
import { EVER_CRITICAL, type Fault, faults } from '../../core/fleet/faults.ts'
import { type Offence, offencesOf } from '../../core/hardware/offences.ts'
import type { Database } from '../store/database.ts'
import { readDocs, revisionOf } from '../store/documents.ts'
import { statement } from '../store/statement.ts'

type Known = { revision: number; byFault: Map<string, Offence[]>; inOrder: Offence[] }

const known = new WeakMap<Database, Known>()

function changedSince(db: Database, revision: number): Fault[] {
  const ids = statement<string>(db, 'SELECT id FROM document_events WHERE rowid > ? AND +kind = ?')
    .pluck()
    .all(revision, faults.kind)
  return ids.length > 0 ? readDocs(db, faults, { ids }) : []
}

/** Of every cluster, since a card may move between them. Oldest first. */
export function allOffences(db: Database): Offence[] {
  const revision = revisionOf(db)
  const before = known.get(db)
  const changed = before ? changedSince(db, before.revision) : readDocs(db, faults, EVER_CRITICAL)
  const byFault = before?.byFault ?? new Map<string, Offence[]>()
  for (const fault of changed) byFault.set(fault.id, offencesOf(fault))
  const inOrder =
    before && changed.length === 0 ? before.inOrder : [...byFault.values()].flat().sort((a, b) => a.at - b.at)
  known.set(db, { revision, byFault, inOrder })
  return inOrder
}
