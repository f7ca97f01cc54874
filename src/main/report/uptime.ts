import { type ContractVersion, versionAt } from '../../core/contract/contract.ts'
import type { MonthUptime } from '../../core/report/exit.ts'
import type { Month } from '../../core/report/months.ts'
import { monthOf } from '../credit/month.ts'
import type { Database } from '../store/database.ts'
import { statement } from '../store/statement.ts'

/** A month takes tens of milliseconds to reckon, and one that is over changes only when the journal does. */
const reckoned = new WeakMap<Database, { lastEvent: unknown; months: Map<string, MonthUptime> }>()

function reckonedMonths(db: Database): Map<string, MonthUptime> {
  const lastEvent = statement(db, 'SELECT max(rowid) FROM events').pluck().get()
  const known = reckoned.get(db)
  const current = known && known.lastEvent === lastEvent ? known : { lastEvent, months: new Map() }
  reckoned.set(db, current)
  return current.months
}

export function uptimeIn(
  db: Database,
  clusterId: string,
  versions: ContractVersion[],
  { key, to }: Month,
  now: number,
): MonthUptime {
  const below = versionAt(versions, Math.min(to - 1, now))?.contract.exitRight?.badMonths?.below ?? null
  if (below === null) return { key, below, ended: to <= now, uptimePct: null, observedPct: 0 }
  const months = reckonedMonths(db)
  const known = months.get(`${key} ${clusterId}`)
  if (known) return known
  const { period, pooledUptimePct, observedPct } = monthOf(db, clusterId, key, now)
  const uptime = { key, below, ended: period.to <= now, uptimePct: pooledUptimePct, observedPct: observedPct ?? 0 }
  if (uptime.ended) months.set(`${key} ${clusterId}`, uptime)
  return uptime
}
