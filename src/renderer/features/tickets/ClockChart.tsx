import { Moon } from 'lucide-react'
import { useRef } from 'react'
import type { Span } from '../../../core/tickets/calendar.ts'
import { standingText, targetText, toneOf } from '../../../core/tickets/clock-words.ts'
import type { Clock } from '../../../core/tickets/clocks.ts'
import { currentClocks, reachOf, type TicketDetail } from '../../../core/tickets/detail.ts'
import type { ClockName } from '../../../core/tickets/terms.ts'
import { CLOCK_LABELS, dayTime } from '../../../core/tickets/words.ts'
import { useWidth } from '../../ui/use-width.ts'
import { chartTicks } from './chart-ticks.ts'
import { ToneIcon } from './ToneIcon.tsx'
import './chart.css'

const TICK_PX = 75
const CLOSED_LABEL_PX = 115
const OPEN_LABEL_PX = 32
const NOW_LABEL_PX = 20

function place(chart: Span, from: number, to = from) {
  const share = (ms: number) => `${(100 * ms) / (chart.to - chart.from)}%`
  return { left: share(from - chart.from), width: to > from ? share(to - from) : undefined }
}

function Bar({ ticket: { chart, counted }, clock, now }: { ticket: TicketDetail; clock: Clock; now: number }) {
  const { startedAt, dueAt, breachedAt, endedAt } = clock
  const spans = counted[clock.key] ?? []
  const part = (kind: string, from: number, to: number) =>
    from < to && <i key={`${kind} ${from}`} className={kind} style={place(chart, from, to)} />
  return (
    <span className="ticket-bar">
      {part('idle', startedAt, reachOf(clock, now))}
      {spans.map(({ from, to }) => part('left', Math.max(from, now), to))}
      {spans.map(({ from, to }) => part('used', from, Math.min(to, now)))}
      {breachedAt !== null && part('late', breachedAt, endedAt ?? now)}
      {dueAt !== null && <i className="due" style={place(chart, dueAt)} />}
    </span>
  )
}

function Backdrop({ ticket: { chart }, now }: { ticket: TicketDetail; now: number }) {
  const ref = useRef<HTMLDivElement>(null)
  const width = useWidth(ref)
  const msPerPx = (chart.to - chart.from) / Math.max(1, width)
  const open = chart.supportOpen
  const closed = [chart.from, ...(open ?? []).map(({ to }) => to)].map((from, at) => ({
    from,
    to: open?.[at]?.from ?? chart.to,
  }))
  // A label goes in the first stretch that has room for it beside "Now".
  const withRoom = (spans: Span[], px: number) =>
    spans
      .flatMap(({ from, to }) => [
        { from, to: Math.min(to, now - NOW_LABEL_PX * msPerPx) },
        { from: Math.max(from, now + NOW_LABEL_PX * msPerPx), to },
      ])
      .find(({ from, to }) => to - from > px * msPerPx)
  const labelled = withRoom(closed, CLOSED_LABEL_PX)
  const roomy = withRoom(open ?? [], OPEN_LABEL_PX)
  return (
    <div ref={ref} className="ticket-plot" aria-hidden>
      {open &&
        closed.map(({ from, to }) => from < to && <i key={from} className="shut" style={place(chart, from, to)} />)}
      {chartTicks(chart, width / TICK_PX).map(({ at, label }) => (
        <i key={at} className="tick-mark" style={place(chart, at)}>
          {chart.to - at > 40 * msPerPx && label}
        </i>
      ))}
      {open && labelled && (
        <i className="shut-label" style={place(chart, labelled.from)}>
          <Moon size={11} />
          Support closed
        </i>
      )}
      {roomy && (
        <i className="open-label" style={place(chart, roomy.from, roomy.to)}>
          Open
        </i>
      )}
      {now <= chart.to && (
        <i className="now" style={place(chart, now)}>
          <b>Now</b>
        </i>
      )}
    </div>
  )
}

type Props = { ticket: TicketDetail; now: number; onOpen: (name: ClockName) => void }

export function ClockChart({ ticket, now, onOpen }: Props) {
  return (
    <div className="ticket-chart">
      <Backdrop ticket={ticket} now={now} />
      <span className="note ticket-zone">UTC</span>
      {currentClocks(ticket.clocks).map((clock) => (
        <button
          key={clock.name}
          type="button"
          className="ticket-clock"
          title="Show the working"
          onClick={() => onOpen(clock.name)}
        >
          <span className="clip">
            {CLOCK_LABELS[clock.name]}
            <span className="note clip">{targetText(clock)}</span>
          </span>
          <Bar ticket={ticket} clock={clock} now={now} />
          <span className="ticket-standing figures">
            <strong className={`row tone-${toneOf(clock, now)}`}>
              {clock.state !== 'running' || toneOf(clock, now) !== 'calm' ? <ToneIcon clock={clock} now={now} /> : null}
              {standingText(clock, now)}
            </strong>
            <span className="note">{clock.dueAt === null ? 'No deadline yet' : `${dayTime(clock.dueAt)} UTC`}</span>
          </span>
        </button>
      ))}
    </div>
  )
}

export function ChartLegend() {
  return (
    <p className="note row push ticket-legend" aria-hidden>
      <i className="used" /> Used <i className="left" /> Left <i className="idle" /> Not counting
    </p>
  )
}
