// A ticket's clocks, worked out from its entries and the contract.
import { countedSpans, deadline, timeCounted } from './calendar.ts'
import { asSpans, type Change, isHumanReply, type Pause, waitsOf } from './state.ts'
import { clockTerms, supportOf } from './targets.ts'
import { CLOCKS, type ClockName, type SupportTerms } from './terms.ts'

export type Clock = {
  /** Stays the same while the ticket's times are corrected. */
  key: string
  name: ClockName
  severity: string
  calendar: string
  timeZone: string
  targetMs: number
  /** "closed" is outside its calendar's hours. "stopped" ended unmet but in time, as when we close the ticket. */
  state: 'running' | 'closed' | 'paused' | 'overdue' | 'met' | 'missed' | 'stopped'
  startedAt: number
  endedAt: number | null
  /** Null during a pause whose end is not known. */
  dueAt: number | null
  /** Null too once it has ended. */
  warnAt: number | null
  /** When the provider did what was owed, in time or not. */
  metAt: number | null
  breachedAt: number | null
  usedMs: number
  pauses: Pause[]
}

/** One start of one clock. The update clock has a run for every silence. */
type Run = {
  startedBy: string
  from: number
  severity: string | null
  /** A new severity cannot make the provider late for a time before it was set. */
  notBefore: number
  stops: Pause[]
  end: { at: number; met: boolean } | null
}

export type History = { filedAt: number; severity: string | null; changes: Change[] }

function clocksNamed(name: ClockName, terms: SupportTerms, history: History, now: number): Clock[] {
  const { pauses: pausedBy, warnBefore } = supportOf(terms)
  const waits = waitsOf(history.changes).filter(({ reason }) => pausedBy[reason].includes(name))
  const runs: Run[] = []
  const start = (startedBy: string, from: number, severity: string | null): Run => {
    const run = { startedBy, from, severity, notBefore: from, stops: [], end: null }
    runs.push(run)
    return run
  }

  function measure(run: Run, at: number): Clock | null {
    const promised = clockTerms(terms, run.severity, name)
    if (!promised || run.severity === null) return null
    const { calendar, within } = promised
    const until = run.end?.at ?? at
    const pauses = [...waits, ...run.stops]
      .filter(({ from, to }) => (run.end ? from < until : from <= until) && (to ?? Infinity) > run.from)
      .sort((a, b) => a.from - b.from)
    const spans = asSpans(pauses)
    const after = (ms: number) => {
      const reached = deadline(calendar, run.from, ms, spans)
      return reached === null ? null : Math.max(reached, run.notBefore)
    }
    const dueAt = after(within)
    const late = dueAt !== null && until > dueAt
    function state(): Clock['state'] {
      if (late) return run.end ? 'missed' : 'overdue'
      if (run.end) return run.end.met ? 'met' : 'stopped'
      if (spans.some(({ to }) => to > until)) return 'paused'
      return countedSpans(calendar, until, until + 1).length > 0 ? 'running' : 'closed'
    }
    return {
      key: `${name} ${run.startedBy} ${run.severity}`,
      name,
      severity: run.severity,
      calendar: calendar.name,
      timeZone: calendar.timeZone,
      targetMs: within,
      state: state(),
      startedAt: run.from,
      endedAt: run.end?.at ?? null,
      dueAt,
      // A warning at the moment of filing would say nothing.
      warnAt: run.end ? null : after(warnBefore < within ? within - warnBefore : Math.round(within / 2)),
      metAt: run.end?.met ? run.end.at : null,
      breachedAt: late ? dueAt : null,
      usedMs: timeCounted(calendar, run.from, until, spans),
      pauses,
    }
  }

  /** A clock that is already missed keeps its terms, so that a downgrade erases no breach. */
  function changeSeverity(run: Run, { entry, after: { severity } }: Change): void {
    if (run.severity === severity || measure(run, entry.at)?.state === 'overdue') return
    if (clockTerms(terms, severity, name)?.onSeverityChange === 'restart') {
      Object.assign(run, { from: entry.at, startedBy: entry.id })
    }
    Object.assign(run, { severity, notBefore: entry.at })
  }

  function reopen(run: Run, stoppedAt: number, { entry, after }: Change): Run {
    const rule = clockTerms(terms, after.severity, name)?.onReopen
    if (rule === 'restart') return start(entry.id, entry.at, after.severity)
    if (rule !== 'continue') run.stops.push({ from: stoppedAt, to: entry.at, reason: 'stopped' })
    run.end = null
    return run
  }

  let run = name === 'update' ? null : start('filing', history.filedAt, history.severity)
  for (const change of history.changes) {
    const { entry, before, after } = change
    const { at } = entry
    if (isHumanReply(entry) && after.status === 'open' && (name === 'firstResponse' || name === 'update')) {
      if (run) run.end ??= { at, met: true }
      run = name === 'update' ? start(entry.id, at, after.severity) : null
    }
    if (!run) continue
    if (before.status === 'open' && after.status !== 'open') run.end ??= { at, met: after.status === 'fixed' }
    if (entry.kind === 'replaced' && name === 'replacement') run.end ??= { at, met: true }
    if (entry.kind === 'reopened' && before.status !== 'open' && run.end) run = reopen(run, run.end.at, change)
    if (!run.end) changeSeverity(run, change)
  }
  return runs.flatMap((one) => measure(one, now) ?? [])
}

/** Every run of every clock that the ticket's severity has. `now` is no earlier than the last change. */
export const clocksOf = (terms: SupportTerms, history: History, now: number): Clock[] =>
  CLOCKS.flatMap((name) => clocksNamed(name, terms, history, now))

/** The one missed longest ago, or else the next to fall due. */
export const mostUrgent = (clocks: Clock[]): Clock | null =>
  clocks.filter(({ endedAt }) => endedAt === null).sort(byDeadline)[0] ?? null

export const byDeadline = (a: Clock | null, b: Clock | null): number =>
  (a?.dueAt ?? Number.MAX_VALUE) - (b?.dueAt ?? Number.MAX_VALUE)
