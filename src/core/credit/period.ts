// The stretch of time over which a contract measures uptime.
import { InputError } from '../input-error.ts'
import type { Span } from './spans.ts'
import type { Availability } from './terms.ts'

export type Period = Span & {
  /** Names it: 2026-11 for a calendar month, and otherwise one of its days. */
  key: string
  title: string
  timeZone: string
  previous: string
  next: string
}

const CYCLE_DAYS = 30

export const dayAt = (at: number, timeZone: string): Temporal.PlainDate =>
  Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(timeZone).toPlainDate()

export const startOfDay = (day: Temporal.PlainDate | string, timeZone: string): number =>
  Temporal.PlainDate.from(day).toZonedDateTime(timeZone).epochMilliseconds

const MONTH_NAMES = 'January February March April May June July August September October November December'.split(' ')

export const dayText = ({ day, month, year }: Temporal.PlainDate): string => `${day} ${MONTH_NAMES[month - 1]} ${year}`

/** A month stands for its last day, so that it names the cycle that starts in it. */
function dayNamed(typed: string): Temporal.PlainDate {
  const [, year, month, day] = /^(2\d{3})-(\d\d?)(?:-(\d\d?))?$/.exec(typed.trim()) ?? []
  try {
    const first = new Temporal.PlainDate(Number(year), Number(month), Number(day ?? 1))
    return day ? first : first.with({ day: first.daysInMonth })
  } catch {
    throw new InputError(
      `"${typed.slice(0, 40)}" is not a month. Write it as 2026-11, or name a day in it: 2026-11-07.`,
    )
  }
}

function daysHolding(day: Temporal.PlainDate, terms: Availability): [Temporal.PlainDate, Temporal.PlainDate] {
  if (terms.period === 'rolling') return [day.subtract({ days: CYCLE_DAYS - 1 }), day.add({ days: 1 })]
  if (terms.period === 'fromActivation') {
    const activated = Temporal.PlainDate.from(terms.activatedOn ?? day)
    const first = activated.add({ days: Math.floor(activated.until(day).days / CYCLE_DAYS) * CYCLE_DAYS })
    return [first, first.add({ days: CYCLE_DAYS })]
  }
  // A billing day that a month lacks falls on its last day.
  const startIn = (months: number) => day.add({ months }).with({ day: terms.billingDay ?? 1 })
  return day.day >= startIn(0).day ? [startIn(0), startIn(1)] : [startIn(-1), startIn(0)]
}

/** Takes a month or a day. A rolling period ends on that day, or today if that is still to come. */
export function periodOf(typed: string, terms: Availability, timeZone: string, now: number): Period {
  const named = dayNamed(typed)
  const rolling = terms.period === 'rolling'
  const today = dayAt(now, timeZone)
  const sameMonth = named.year === today.year && named.month === today.month
  const [first, end] = daysHolding(rolling && sameMonth && named.day > today.day ? today : named, terms)
  const last = end.subtract({ days: 1 })
  const monthly = terms.period === 'calendarMonth'
  const keyOf = (day: Temporal.PlainDate) => day.toString().slice(0, monthly ? 7 : 10)
  return {
    key: keyOf(rolling ? last : first),
    title: monthly ? `${MONTH_NAMES[first.month - 1]} ${first.year}` : `${dayText(first)} to ${dayText(last)}`,
    timeZone,
    from: startOfDay(first, timeZone),
    to: startOfDay(end, timeZone),
    previous: keyOf(first.subtract({ days: 1 })),
    next: keyOf(rolling ? last.add({ days: CYCLE_DAYS }) : end),
  }
}

export const serviceOf = ({ activatedOn, lastDay }: Availability, timeZone: string): Span => ({
  from: activatedOn ? startOfDay(activatedOn, timeZone) : -Infinity,
  to: lastDay ? startOfDay(Temporal.PlainDate.from(lastDay).add({ days: 1 }), timeZone) : Infinity,
})

/** What uptime is measured against: real time, or the time on the wall, in which every day has 1,440 minutes. */
export function measuredLength({ from, to }: Span, { dayLength }: Availability, timeZone: string): number {
  const offset = (at: number) =>
    Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(timeZone).offsetNanoseconds / 1e6
  return dayLength === 'real' ? to - from : to - from + offset(to) - offset(from)
}
