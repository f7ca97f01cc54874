import { randomUUID } from 'node:crypto'
import type { handoverRequests } from '../../core/handover/api.ts'
import { fileName } from '../../core/handover/file-name.ts'
import { MAX_LOG_BYTES, type ReadLog } from '../../core/handover/log-file.ts'
import { summarise } from '../../core/handover/log-summary.ts'
import { InputError } from '../../core/input-error.ts'
import { isoTime } from '../../core/time.ts'
import type { Feature } from '../desk.ts'
import type { Books } from '../store/books.ts'
import { briefFacts } from './brief.ts'
import { clusterWarnings } from './cluster-warnings.ts'
import { conflictsOf, keepSettings } from './conflicts.ts'
import { exportLog, rowsToExport } from './export-log.ts'
import { importLog, newsIn, openLog } from './import-log.ts'
import { postMortemOf } from './post-mortem.ts'

export const handoverFeature: Feature<typeof handoverRequests> = ({ fleet, books, desktop }) => {
  /** What was previewed is what is imported, even if the file changes meanwhile. */
  let opened: { token: string; into: Books; log: ReadLog } | null = null

  /** The period that is being observed belongs in the log too. */
  function flushed(clusterId: string) {
    const cluster = fleet.cluster(clusterId)
    cluster.flush()
    return cluster
  }

  async function save(name: string, text: string): Promise<{ path: string } | null> {
    const path = await desktop.saveFile(name, text)
    return path === null ? null : { path }
  }

  return {
    handlers: {
      'handover.brief'({ clusterId }) {
        const { books: own, settings, watched, nodes } = fleet.cluster(clusterId)
        return briefFacts(own, { id: clusterId, settings: settings() }, watched ? nodes() : null, Date.now())
      },
      'handover.conflicts': ({ clusterId }) => conflictsOf(books(clusterId).db, clusterId),
      'handover.keepSettings'({ clusterId }) {
        keepSettings(books(clusterId), clusterId)
        return null
      },
      'handover.postMortem': ({ clusterId, incidentId }) => ({
        markdown: postMortemOf(flushed(clusterId).books, incidentId, Date.now()),
      }),
      'handover.save': ({ clusterId, name, markdown }) =>
        save(fileName(books(clusterId).simulated, [name], 'md'), markdown),
      'log.preview': ({ clusterId }) => summarise(rowsToExport(flushed(clusterId).books.db, clusterId)),
      async 'log.export'({ clusterId }) {
        const cluster = flushed(clusterId)
        const { events, text } = exportLog(cluster.books, clusterId)
        const parts = [cluster.settings().name, 'log', isoTime(Date.now()).slice(0, 10)]
        const saved = await save(fileName(cluster.books.simulated, parts, 'jsonl'), text)
        return saved && { ...saved, events }
      },
      async 'log.open'({ clusterId }) {
        const into = clusterId === null ? fleet.books : books(clusterId)
        const file = await desktop.openFile(MAX_LOG_BYTES)
        if (!file) return null
        const log = openLog(into, file.name, file.bytes)
        const { rows, forks } = newsIn(into.db, log)
        opened = { token: randomUUID(), into, log }
        const { name, exportedBy, exportedAt } = log
        const counts = { events: log.rows.length, news: summarise(rows), forked: forks.length }
        return {
          token: opened.token,
          name,
          exportedBy,
          exportedAt,
          ...counts,
          warnings: clusterWarnings(into.db, log.rows),
        }
      },
      'log.import'({ token }) {
        if (opened?.token !== token) throw new InputError('That log is no longer open. Choose the file again.')
        const { into, log } = opened
        const imported = importLog(into, log)
        opened = null
        // Reloading the fleet takes up only the real books.
        if (into.simulated) for (const one of fleet.clusters().filter((one) => one.books === into)) one.reload()
        else fleet.reload()
        return imported
      },
      'log.discard'({ token }) {
        if (opened?.token === token) opened = null
        return null
      },
    },
  }
}
