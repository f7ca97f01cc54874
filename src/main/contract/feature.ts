import type { contractRequests } from '../../core/contract/api.ts'
import { MAX_CONTRACT_BYTES, readContract } from '../../core/contract/read.ts'
import { InputError } from '../../core/input-error.ts'
import type { Feature } from '../desk.ts'
import type { Database } from '../store/database.ts'
import { statement } from '../store/statement.ts'
import { saveContractVersion, versionViews, withdrawContractVersion } from './versions.ts'

/** The earliest thing that a contract could apply to. */
const firstRecordAt = (db: Database, clusterId: string): number | null =>
  statement<number | null>(
    db,
    `SELECT min(at) FROM (
       SELECT min(at) AS at FROM documents INDEXED BY documents_by_time
       WHERE kind != 'contract' AND (cluster_id = @clusterId OR cluster_id IS NULL)
       UNION ALL SELECT * FROM (SELECT from_at FROM periods_observed WHERE cluster_id = @clusterId ORDER BY to_at LIMIT 1)
     )`,
  )
    .pluck()
    .get({ clusterId }) ?? null

export const contractFeature: Feature<typeof contractRequests> = (desk) => ({
  handlers: {
    'contract.versions'({ clusterId }) {
      const { db } = desk.books(clusterId)
      return { versions: versionViews(db, clusterId), firstRecordAt: firstRecordAt(db, clusterId) }
    },
    'contract.save'({ clusterId, text, effectiveFrom, corrects }) {
      const books = desk.books(clusterId)
      return books.atomically(() => {
        const rival = versionViews(books.db, clusterId).find(
          (other) => !other.withdrawn && other.effectiveFrom === effectiveFrom && other.id !== corrects?.versionId,
        )
        if (rival) {
          throw new InputError(`Version ${rival.number} already holds from then. Correct it, or choose another time.`)
        }
        return { versionId: saveContractVersion(books, clusterId, text, effectiveFrom, corrects) }
      })
    },
    'contract.withdraw'({ clusterId, versionId }) {
      withdrawContractVersion(desk.books(clusterId), clusterId, versionId)
      return null
    },
    /** A file with mistakes opens too, so that they can be mended in the editor. */
    async 'contract.openFile'() {
      const file = await desk.desktop.openFile(MAX_CONTRACT_BYTES)
      return file && { text: new TextDecoder().decode(file.bytes) }
    },
    async 'contract.export'({ clusterId, text }) {
      const provider =
        readContract(text)
          .provider.toLowerCase()
          .match(/[a-z0-9]+/g) ?? []
      const { simulated } = desk.books(clusterId)
      const name = [...(simulated ? ['simulated'] : []), 'contract', ...provider.slice(0, 5)].join('-')
      const label = simulated ? '# Simulated: this contract is from the practice cluster.\n' : ''
      return { path: await desk.desktop.saveFile(`${name}.yaml`, label + text) }
    },
  },
})
