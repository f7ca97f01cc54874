// What the desktop is told about clocks.
import { standingText } from './clock-words.ts'
import type { Clock } from './clocks.ts'
import type { TicketView } from './view.ts'
import { CLOCK_LABELS, dayTime, ticketName } from './words.ts'

export type Alert = { key: string; at: number; breach: boolean; ticket: TicketView; clock: Clock }

/** More than this at once, as after a long sleep or an import, are told in one notification. */
const MOST_AT_ONCE = 3

/**
 * Each unfinished clock's next or present alert. One that is over is nothing to act on, so old tickets raise none, and
 * a breach that came during sleep is told without its warning.
 */
export const alertsOf = (tickets: TicketView[]): Alert[] =>
  tickets.flatMap((ticket) =>
    ticket.clocks.flatMap((clock) => {
      const breach = clock.state === 'overdue'
      const at = breach ? clock.breachedAt : clock.warnAt
      if (clock.endedAt !== null || clock.state === 'paused' || at === null) return []
      return { key: `${breach ? 'breach' : 'warning'} ${ticket.id} ${clock.key}`, at, breach, ticket, clock }
    }),
  )

/** When `alertsOf` may next give something new, if nothing is recorded meanwhile. */
export const nextAlertAt = (tickets: TicketView[], now: number): number =>
  tickets
    .flatMap(({ clocks }) => clocks.filter(({ endedAt }) => endedAt === null))
    .flatMap(({ warnAt, dueAt }) => [warnAt, dueAt])
    .reduce<number>((soonest, at) => (at !== null && at >= now ? Math.min(soonest, at) : soonest), Infinity)

export function notices(alerts: Alert[], titleOf: (ticket: TicketView) => string, now: number) {
  if (alerts.length > MOST_AT_ONCE) {
    const missed = alerts.filter(({ breach }) => breach).length
    const names = [...new Set(alerts.map(({ ticket }) => ticketName(ticket)))]
    const title = `Ticket clocks: ${missed} missed, ${alerts.length - missed} due soon`
    return [{ title, body: `${names.slice(0, 8).join(', ')}${names.length > 8 ? ' and more' : ''}. See Tickets.` }]
  }
  return alerts.map(({ breach, ticket, clock }) => ({
    title: `${ticketName(ticket)}: ${CLOCK_LABELS[clock.name].toLowerCase()} ${breach ? 'missed' : 'due soon'}`,
    body: `${standingText(clock, now)}, due ${dayTime(clock.dueAt ?? now)} UTC. ${titleOf(ticket)}`,
  }))
}
