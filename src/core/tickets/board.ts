import type { Incident } from '../incidents/incident.ts'
import { nodeList } from '../incidents/node-list.ts'
import { byDeadline, type Clock, mostUrgent } from './clocks.ts'
import { nextRung, type Rung } from './ladder.ts'
import type { TicketView } from './view.ts'

export type BoardRow = Pick<
  TicketView,
  'id' | 'number' | 'severity' | 'incidentId' | 'filedAt' | 'closedAt' | 'owes' | 'nextMove' | 'unclocked'
> & {
  title: string
  nodes: string
  incidentResolved: boolean
  clock: Clock | null
  breaches: number
  escalateTo: Rung | null
}

export const byUrgency = (views: TicketView[]): TicketView[] =>
  views
    .map((view) => ({ view, clock: mostUrgent(view.clocks) }))
    .sort((a, b) => byDeadline(a.clock, b.clock))
    .map(({ view }) => view)

export function boardRow(view: TicketView, incident: Incident | undefined, now: number): BoardRow {
  const { id, number, severity, filedAt, closedAt, owes, nextMove, unclocked, clocks } = view
  const rung = nextRung(view.ladder, now)
  return {
    id,
    number,
    severity,
    filedAt,
    closedAt,
    owes,
    nextMove,
    unclocked,
    incidentId: incident?.id ?? view.incidentId,
    title: incident?.title ?? view.incidentId,
    nodes: nodeList(incident?.nodes ?? []),
    incidentResolved: incident?.status === 'resolved',
    clock: mostUrgent(clocks),
    breaches: clocks.filter(({ breachedAt }) => breachedAt !== null).length,
    escalateTo: rung && (rung.dueAt ?? Infinity) <= now ? rung : null,
  }
}
