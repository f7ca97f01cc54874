// What one incident has cost, and how much of that comes back.

import { duration } from '../words.ts'
import { type ClaimWindow, claimWindowOf } from './claim-window.ts'
import type { Line } from './downtime.ts'
import { roundMoney } from './figures.ts'
import type { Frame } from './parts.ts'
import { type Records, reckon, worthOf } from './reckoning.ts'
import { type Span, total, union } from './spans.ts'
import { type LedgerRow, ledgerOf, type Statement, workingOf } from './statement.ts'

/** An incident's share of one period. Only what is proven has a price. */
export type Cost = {
  period: { key: string; title: string }
  contract: { currency: string; pricePerNodeHour: number; version: number } | null
  nodes: (Span & { name: string; ms: number; worth: number })[]
  /** When any of its nodes is known to have been out. */
  proven: Span[]
  ledger: LedgerRow[]
  unobservedMs: number
  /** What the period's credit would lose without this incident. */
  credit: number
  working: Statement['working']
  claimWindow: ClaimWindow | null
}

/** The time is that of all the incident's nodes, added up. */
export const unobservedText = ({ unobservedMs, nodes }: Pick<Cost, 'unobservedMs' | 'nodes'>): string =>
  `It may have lasted up to about ${duration(unobservedMs)} longer${nodes.length > 1 ? ', added up over its nodes' : ''}, in time that nobody observed.`

export function costOf(frame: Frame, records: Records, incidentId: string): Cost {
  const { period, version } = frame
  const own = records.outages.filter((outage) => outage.incidentId === incidentId)
  const names = new Set(own.map(({ node }) => node))
  const all = reckon(frame, records, 'lower')
  const without = reckon(
    frame,
    { ...records, outages: records.outages.filter((outage) => outage.incidentId !== incidentId) },
    'lower',
  )
  const lines = all.lines.filter((line) => line.incidentId === incidentId)
  const alone = (bound: 'lower' | 'upper') => total(reckon(frame, { ...records, outages: own }, bound).lines)
  const earliest = (some: Line[]) => some.reduce((first, { from }) => Math.min(first, from), period.to)
  const contract = version?.contract
  return {
    period: { key: period.key, title: period.title },
    contract: version && {
      currency: version.contract.currency,
      pricePerNodeHour: version.contract.pricePerNodeHour,
      version: version.number,
    },
    nodes: [...Map.groupBy(lines, ({ node }) => node)].map(([name, its]) => ({
      name,
      from: earliest(its),
      to: its.reduce((last, { to }) => Math.max(last, to), 0),
      ms: total(its),
      worth: worthOf(its, all),
    })),
    proven: union(lines),
    ledger: ledgerOf(all, lines),
    unobservedMs: alone('upper') - alone('lower'),
    credit: contract ? roundMoney(Math.max(0, all.credit - without.credit), contract.currency) : 0,
    working: workingOf(all, (node) => names.has(node)),
    claimWindow: contract
      ? claimWindowOf(contract, period, earliest(all.lines.filter(({ verdict }) => verdict === 'counted')))
      : null,
  }
}
