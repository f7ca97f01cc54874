// Gathers from the journal what a period's figures rest on.
import { entries } from '../../core/credit/entries.ts'
import { invoiceId, invoices } from '../../core/credit/invoices.ts'
import { gapFinder, outagesOfFault } from '../../core/credit/observation.ts'
import { outagesOfRow } from '../../core/credit/outage.ts'
import type { Frame } from '../../core/credit/parts.ts'
import { namesIn } from '../../core/fleet/cluster.ts'
import { clusters } from '../../core/fleet/cluster-record.ts'
import { EVER_CRITICAL, faults } from '../../core/fleet/faults.ts'
import { endsWhereSeenWell } from '../../core/fleet/seen-well.ts'
import type { Database } from '../store/database.ts'
import { readDoc, readDocs } from '../store/documents.ts'
import { periodsObserved } from '../store/fleet-queries.ts'
import { paperworkFinder } from './paperwork.ts'

/** A login or storage node is not rented at a compute node's price. */
function membersOf(db: Database, clusterId: string | null): { paid: string[]; unpaid: Set<string> } {
  const settings = clusterId === null ? undefined : readDoc(db, clusters, clusterId)?.settings
  const unpaid = new Set(settings?.groups.flatMap(({ role, hosts }) => (role === 'compute' ? [] : namesIn(hosts))))
  return { paid: namesIn(settings?.hosts ?? '').filter((node) => !unpaid.has(node)), unpaid }
}

/** With no cluster, only what was recorded outside any. */
export function recordsOf(db: Database, clusterId: string | null, frame: Frame, now: number) {
  const reach = { from: frame.reach.from, to: Math.max(frame.reach.from, Math.min(frame.reach.to, now)) }
  const scope = { clusterId: clusterId ?? '' }
  const { paid, unpaid } = membersOf(db, clusterId)
  const paperworkOf = paperworkFinder(db, scope.clusterId, frame, now)
  const found = readDocs(db, faults, { ...scope, ...reach, ...EVER_CRITICAL })
  // A fault that began before the period may have been seen to end before it too.
  const periods = periodsObserved(db, scope.clusterId, Math.min(reach.from, found[0]?.at ?? reach.from), reach.to)
  const gapsOf = gapFinder(
    periods.filter(({ to }) => to > reach.from),
    reach,
  )
  const seen = found
    .map(endsWhereSeenWell(periods))
    .flatMap((fault) =>
      unpaid.has(fault.node)
        ? []
        : outagesOfFault(fault, gapsOf(fault.node), reach, (spell) => paperworkOf(fault.node, spell, fault)),
    )

  // What was recorded outside any cluster is this one's only where it names one of its nodes.
  const members = new Set(paid)
  const recorded = readDocs(db, entries, { ...scope, ...frame.reach }).flatMap((record) => {
    if (record.clusterId === clusterId || record.entry.nodes.length === 0) return record
    const nodes = record.entry.nodes.filter((node) => members.has(node))
    return nodes.length > 0 ? { ...record, entry: { ...record.entry, nodes } } : []
  })
  const standing = recorded.flatMap(({ entry, withdrawals }) => (withdrawals.length > 0 ? [] : entry))
  const typed = standing
    .flatMap((entry) => (entry.kind === 'outage' ? outagesOfRow(entry) : []))
    .filter(({ node }) => !unpaid.has(node))
    .map((outage) => {
      const paperwork = paperworkOf(outage.node, outage)
      return paperwork.incidentId === null ? outage : { ...outage, ...paperwork }
    })
  const invoice = readDoc(db, invoices, invoiceId(scope.clusterId, frame.period.key))
  return {
    records: {
      outages: [...seen, ...typed],
      exclusions: standing.flatMap((entry) => (entry.kind === 'outage' ? [] : entry)),
      invoice: invoice && invoice.currency === frame.version?.contract.currency ? invoice.amount : null,
    },
    watch: { nodes: paid, gapsOf },
    recorded,
    invoiceConflicts: invoice?.conflicts ?? [],
  }
}
