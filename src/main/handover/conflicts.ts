import { clusterSaved, clusters } from '../../core/fleet/cluster-record.ts'
import { type ConflictView, conflictViews } from '../../core/handover/conflicts.ts'
import type { Books } from '../store/books.ts'
import type { Database } from '../store/database.ts'
import { docsInConflict, readDoc } from '../store/documents.ts'

export const conflictsOf = (db: Database, clusterId?: string): ConflictView[] =>
  docsInConflict(db)
    .filter((doc) => clusterId === undefined || doc.clusterId === null || doc.clusterId === clusterId)
    .flatMap(conflictViews)

/** Unlike saving the settings, this is no consent to log in to their hosts. */
export function keepSettings(books: Books, clusterId: string): void {
  books.atomically(() => {
    const saved = readDoc(books.db, clusters, clusterId)
    if (saved?.conflicts?.length)
      books.record({ body: clusterSaved(clusterId, saved.settings), supersedes: saved.heads })
  })
}
