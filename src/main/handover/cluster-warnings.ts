import { clusters } from '../../core/fleet/cluster-record.ts'
import type { LogRow } from '../../core/handover/log-rows.ts'
import { clustersIn } from '../../core/handover/log-summary.ts'
import { savedClusters } from '../store/clusters.ts'
import type { Database } from '../store/database.ts'
import { hasDoc } from '../store/documents.ts'

/** Says where a log's events will not appear in the cluster that a person expects. Ask before importing. */
export function clusterWarnings(db: Database, rows: LogRow[]): string[] {
  const saved = savedClusters(db)
  return clustersIn(rows).flatMap(({ id, name, hosts }) => {
    if (saved.some((own) => own.id === id)) return []
    if (hasDoc(db, clusters, id))
      return `${name} was removed on this computer. Its events are kept, and it stays hidden.`
    const twin = saved.find(({ settings }) => settings.name === name || settings.hosts === hosts)
    return twin
      ? `The log's ${name} was set up apart from your ${twin.settings.name}, so they are two clusters here, each with its own record. To share one, both of you must watch the same one.`
      : []
  })
}
