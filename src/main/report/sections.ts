// Reads what each section of the provider report needs, and no more.
import { type ContractVersion, versionAt } from '../../core/contract/contract.ts'
import { entries } from '../../core/credit/entries.ts'
import { gapFinder } from '../../core/credit/observation.ts'
import { dayAt } from '../../core/credit/period.ts'
import type { Span } from '../../core/credit/spans.ts'
import { type Cluster, namesIn } from '../../core/fleet/cluster.ts'
import { EVER_CRITICAL, faults } from '../../core/fleet/faults.ts'
import { REOPEN_MS } from '../../core/incidents/correlate.ts'
import { InputError } from '../../core/input-error.ts'
import type { ReportHeading, SectionName } from '../../core/report/api.ts'
import { exitSection, windowOf } from '../../core/report/exit.ts'
import { failuresSection } from '../../core/report/failures.ts'
import type { Section } from '../../core/report/figure.ts'
import { addMonths, MAX_MONTHS, monthCount, monthName, monthsBetween } from '../../core/report/months.ts'
import { replacementsSection } from '../../core/report/replacements.ts'
import { responsesSection } from '../../core/report/responses.ts'
import type { TicketView } from '../../core/tickets/view.ts'
import { contractVersions } from '../contract/versions.ts'
import type { Database } from '../store/database.ts'
import { readDocs, revisionOf } from '../store/documents.ts'
import { periodsObserved } from '../store/fleet-queries.ts'
import { ticketsOf } from '../tickets/queries.ts'
import { uptimeIn } from './uptime.ts'

const USUAL_MONTHS = 3

export type Report = { heading: ReportHeading; sections: Record<SectionName, () => Section> }

function headingOf(versions: ContractVersion[], asked: { first?: string; last?: string }, now: number) {
  const timeZone = (versionAt(versions, now) ?? versions[0])?.contract.timeZone ?? 'UTC'
  const thisMonth = dayAt(now, timeZone).toString().slice(0, 7)
  const { last = thisMonth, first = addMonths(last, 1 - USUAL_MONTHS) } = asked
  if (first > last) throw new InputError('The first month is after the last.')
  if (last > thisMonth) throw new InputError(`${monthName(last)} has not begun.`)
  if (monthCount(first, last) > MAX_MONTHS) throw new InputError(`A report covers at most ${MAX_MONTHS} months.`)
  const months = monthsBetween(first, last, timeZone)
  const span: Span = { from: months[0]?.from ?? now, to: Math.min(now + 1, months.at(-1)?.to ?? now) }
  const inForce = versions.filter(
    ({ effectiveFrom }, at) => effectiveFrom < span.to && (versions[at + 1]?.effectiveFrom ?? Infinity) > span.from,
  )
  const heading: ReportHeading = {
    first,
    last,
    thisMonth,
    period: first === last ? monthName(first) : `${monthName(first)} to ${monthName(last)}`,
    timeZone,
    provider: inForce.at(-1)?.contract.provider ?? null,
    versions: inForce.map(({ number }) => number),
  }
  return { heading, months, span }
}

/** Login and storage nodes would thin the rate out. They are known by the groups that a person has saved. */
function computeNodes({ settings: { hosts, groups } }: Cluster): string[] {
  const others = new Set(groups.flatMap((group) => (group.role === 'compute' ? [] : namesIn(group.hosts))))
  return namesIn(hosts).filter((name) => !others.has(name))
}

/** The sections are asked for one after another, and three of them need every ticket's clocks. */
const SHARED_MS = 1000
const lastRead = new WeakMap<Database, { key: string; at: number; tickets: TicketView[] }>()

function ticketsIn(db: Database, clusterId: string, span: Span, now: number): TicketView[] {
  const key = JSON.stringify([revisionOf(db), clusterId, span.from, span.to > now ? null : span.to])
  const known = lastRead.get(db)
  if (known?.key === key && Math.abs(now - known.at) < SHARED_MS) return known.tickets
  const tickets = ticketsOf(db, { clusterId, ...span }, now)
  lastRead.set(db, { key, at: now, tickets })
  return tickets
}

export function reportOf(
  db: Database,
  cluster: Cluster,
  asked: { first?: string; last?: string },
  now: number,
): Report {
  const clusterId = cluster.id
  const versions = contractVersions(db, clusterId)
  const { heading, months, span } = headingOf(versions, asked, now)
  const tickets = () => ticketsIn(db, clusterId, span, now)

  function failures(): Section {
    return failuresSection({
      span,
      nodes: computeNodes(cluster),
      gapsOf: gapFinder(periodsObserved(db, clusterId, span.from, span.to), span),
      faults: readDocs(db, faults, { ...EVER_CRITICAL, clusterId, from: span.from - REOPEN_MS, to: span.to }),
      entries: readDocs(db, entries, { clusterId, ...span }).flatMap(({ entry, withdrawals }) =>
        withdrawals.length === 0 ? entry : [],
      ),
    })
  }

  function exit(): Section {
    const end = span.to - 1
    const { curePeriod, badMonths } = versionAt(versions, end)?.contract.exitRight ?? {}
    const looked = badMonths
      ? monthsBetween(addMonths(heading.first, 1 - windowOf(badMonths)), heading.last, heading.timeZone)
      : []
    const uptimes = looked
      .filter(({ to }) => to > (versions[0]?.effectiveFrom ?? 0))
      .map((month) => uptimeIn(db, clusterId, versions, month, now))
    const open = curePeriod === undefined ? [] : tickets()
    return exitSection({ versions, end, tickets: open, months: uptimes, inSpan: months.length }, now)
  }

  return {
    heading,
    sections: {
      responses: () => responsesSection(tickets().filter(({ filedAt }) => filedAt >= span.from)),
      replacements: () => replacementsSection(tickets(), months, versions, now),
      failures,
      exit,
    },
  }
}
