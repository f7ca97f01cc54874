// How fast the provider answered, and what it missed.
import { targetText } from '../tickets/clock-words.ts'
import type { Clock } from '../tickets/clocks.ts'
import { CLOCKS } from '../tickets/terms.ts'
import type { TicketView } from '../tickets/view.ts'
import { CLOCK_LABELS, lengthText, ticketName } from '../tickets/words.ts'
import { utcText } from '../time.ts'
import { plural } from '../words.ts'
import { type Figure, median, NO_FIGURE, type Section, type Working, whole } from './figure.ts'

type Run = { ticket: TicketView; clock: Clock }

/** With fewer, a median is an anecdote. */
const FEW = 5

const OUTCOMES: Record<Clock['state'], string> = {
  running: 'Still running',
  closed: 'Still running',
  paused: 'Paused',
  overdue: 'Breached, and still owed',
  met: 'Met',
  missed: 'Breached',
  stopped: 'Ended in time, unanswered',
}

const isBreached = ({ clock }: Run) => clock.breachedAt !== null

const runsOf = (tickets: TicketView[]): Run[] =>
  tickets.flatMap((ticket) => ticket.clocks.map((clock) => ({ ticket, clock })))

const workingOf = (runs: Run[]) => (): Working => ({
  head: ['Ticket', 'Clock', 'Started', 'Target', 'Time used', 'Outcome'],
  rows: runs
    .toSorted((a, b) => b.clock.usedMs - a.clock.usedMs)
    .map(({ ticket, clock }) => ({
      incidentId: ticket.incidentId,
      cells: [
        ticketName(ticket),
        CLOCK_LABELS[clock.name],
        utcText(clock.startedAt),
        targetText(clock),
        lengthText(clock.usedMs),
        OUTCOMES[clock.state],
      ],
    })),
})

function figureOf(name: string, runs: Run[]): Figure {
  // A provider that never answers must not look good for it, so a breach counts with the time used so far.
  const timed = runs.filter((run) => run.clock.metAt !== null || isBreached(run)).map(({ clock }) => clock)
  const times = timed.map(({ usedMs }) => usedMs)
  const worst = timed.toSorted((a, b) => b.usedMs - a.usedMs)[0]
  const breaches = runs.filter(isBreached).length
  return {
    cells: [
      name,
      [...new Set(runs.map(({ clock }) => targetText(clock)))].join('; '),
      `${whole(timed.length)} of ${whole(runs.length)}`,
      worst ? lengthText(median(times)) : NO_FIGURE,
      worst ? `${lengthText(worst.usedMs)}${worst.metAt === null ? ' or more' : ''}` : NO_FIGURE,
    ],
    flag: breaches > 0 ? `${whole(breaches)} breached` : null,
    working: workingOf(runs),
  }
}

/** For tickets that no clause timed: the real time to a person's first reply. */
function untimedFigure(tickets: TicketView[]): Figure {
  const waitOf = ({ filedAt, firstHumanReplyAt }: TicketView) =>
    firstHumanReplyAt === null ? null : Math.max(0, firstHumanReplyAt - filedAt)
  const waits = tickets.flatMap((ticket) => waitOf(ticket) ?? [])
  const times = waits.length > 0 ? [median(waits), Math.max(...waits)].map(lengthText) : [NO_FIGURE, NO_FIGURE]
  return {
    cells: [
      'First human reply, with no target',
      NO_FIGURE,
      `${whole(waits.length)} of ${whole(tickets.length)}`,
      ...times,
    ],
    flag: null,
    working: () => ({
      head: ['Ticket', 'Filed', 'First human reply after', 'Why there is no target'],
      rows: tickets.map((ticket) => {
        const wait = waitOf(ticket)
        const replied = wait === null ? 'No reply' : lengthText(wait)
        const cells = [
          ticketName(ticket),
          utcText(ticket.filedAt),
          replied,
          ticket.unclocked ?? 'Its severity has none.',
        ]
        return { incidentId: ticket.incidentId, cells }
      }),
    }),
  }
}

/** Takes the tickets that were filed in the span. */
export function responsesSection(tickets: TicketView[]): Section {
  const runs = runsOf(tickets)
  const bySeverity = [...Map.groupBy(runs, ({ clock }) => clock.severity)].sort(([a], [b]) => (a < b ? -1 : 1))
  const figures = bySeverity.flatMap(([severity, own]) =>
    CLOCKS.flatMap((name) => {
      const same = own.filter(({ clock }) => clock.name === name)
      return same.length > 0 ? figureOf(`${severity}: ${CLOCK_LABELS[name]}`, same) : []
    }),
  )
  const untimed = tickets.filter(({ clocks }) => !clocks.some(({ name }) => name === 'firstResponse'))
  const breached = runs.filter(isBreached)
  const everyBreach: Figure = {
    cells: ['Every breach', NO_FIGURE, whole(breached.length), NO_FIGURE, NO_FIGURE],
    flag: `on ${plural(new Set(breached.map(({ ticket }) => ticket.id)).size, 'ticket')}`,
    working: workingOf(breached),
  }
  const lead =
    runs.length > 0
      ? {
          value: whole(breached.length),
          label: `${breached.length === 1 ? 'breach' : 'breaches'}, in ${plural(runs.length, 'clock')} on ${plural(tickets.length, 'ticket')}`,
        }
      : { value: NO_FIGURE, label: tickets.length > 0 ? 'No ticket had a target to miss' : 'No ticket was filed' }
  const method =
    "Times are the clock's own: inside its calendar's hours, and outside pauses. An automatic reply meets no clock. A clock is timed once it is met or breached."
  return {
    lead,
    head: ['Clock', 'Target', 'Timed', 'Median', 'Worst'],
    figures: [
      ...figures,
      ...(untimed.length > 0 ? [untimedFigure(untimed)] : []),
      ...(breached.length > 0 ? [everyBreach] : []),
    ],
    notes: [
      ...(runs.length > 0 ? [method] : []),
      ...(tickets.length > 0 && tickets.length < FEW
        ? [`With only ${plural(tickets.length, 'ticket')}, a median says little.`]
        : []),
    ],
  }
}
