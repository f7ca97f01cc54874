import fc from 'fast-check'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { calendarNamed, deadline, openness, timeCounted } from './calendar.ts'
import { supportTerms } from './terms.ts'

const MINUTE = 60_000
const HOUR = 60 * MINUTE

const calendarOf = (timeZone: string, written: object) =>
  calendarNamed({ timeZone, calendars: supportTerms.calendars.parse({ c: written }) }, 'c')

const office = { hours: { 'mon-fri': ['09:00-17:00'] } }
const allDay = { hours: { 'mon-sun': ['00:00-24:00'] } }
const long = { hours: { 'mon-sun': ['09:00-21:00'] } }
const NY = 'America/New_York'

afterEach(() => vi.unstubAllEnvs())

describe.each(['UTC', 'America/Los_Angeles', 'Asia/Kathmandu', 'Pacific/Kiritimati'])('on a laptop in %s', (local) => {
  test.each([
    ['a weekend with the spring change', NY, office, '2026-03-06T21:00Z', 4, '2026-03-09T16:00Z'],
    ['a weekend with the autumn change', NY, office, '2026-10-30T20:00Z', 4, '2026-11-02T17:00Z'],
    ['the short night', NY, allDay, '2026-03-08T05:30Z', 4, '2026-03-08T09:30Z'],
    ['the long night', NY, allDay, '2026-11-01T04:30Z', 4, '2026-11-01T08:30Z'],
    ['a start in closed hours', 'Europe/Berlin', office, '2026-10-24T01:12Z', 4, '2026-10-26T12:00Z'],
    ['midnight, losing no minute', 'UTC', allDay, '2026-01-05T23:30Z', 1, '2026-01-06T00:30Z'],
    ['an end at closing time', 'UTC', long, '2016-11-09T23:00Z', 48, '2016-11-13T21:00Z'],
    [
      'holidays',
      'UTC',
      { ...long, holidays: ['2016-11-11', '2016-11-13'] },
      '2016-11-09T23:00Z',
      48,
      '2016-11-15T21:00Z',
    ],
    ['Tuesdays only', 'UTC', { hours: { tue: ['08:00-17:00'] } }, '2026-01-07T10:00Z', 10, '2026-01-20T09:00Z'],
    [
      'a make-up Saturday',
      'Asia/Shanghai',
      { ...office, workdays: ['2026-10-10'] },
      '2026-10-09T08:00Z',
      4,
      '2026-10-10T04:00Z',
    ],
    [
      'a missing midnight',
      'America/Sao_Paulo',
      { hours: { sun: ['00:00-03:00'] } },
      '2015-10-17T12:00Z',
      2,
      '2015-10-18T05:00Z',
    ],
    ['a skipped start', NY, { hours: { sun: ['02:30-09:00'] } }, '2026-03-08T00:00Z', 1, '2026-03-08T08:30Z'],
    ['a repeated start', NY, { hours: { sun: ['01:30-09:00'] } }, '2026-11-01T00:00Z', 1, '2026-11-01T06:30Z'],
    [
      'a night that runs into a holiday',
      'UTC',
      { hours: { 'mon-tue': ['22:00-06:00'] }, holidays: ['2026-01-06'] },
      '2026-01-05T12:00Z',
      9,
      '2026-01-12T23:00Z',
    ],
  ])('counts across %s', (_, zone, written, opened, hours, due) => {
    vi.stubEnv('TZ', local)
    expect(deadline(calendarOf(zone, written), Date.parse(opened), hours * HOUR)).toBe(Date.parse(due))
  })

  test('a pause over a weekend takes away only open time', () => {
    vi.stubEnv('TZ', local)
    const pause = { from: Date.parse('2026-01-09T16:00Z'), to: Date.parse('2026-01-12T10:00Z') }
    expect(deadline(calendarOf('UTC', office), Date.parse('2026-01-09T15:00Z'), 4 * HOUR, [pause])).toBe(
      Date.parse('2026-01-12T13:00Z'),
    )
  })

  test('the week in which the clocks go back has 169 hours', () => {
    vi.stubEnv('TZ', local)
    const week = [Date.parse('2024-10-28T05:00Z'), Date.parse('2024-11-04T06:00Z')] as const
    expect(timeCounted(calendarOf('America/Chicago', allDay), ...week)).toBe(169 * HOUR)
  })

  test('hours keep to the wall clock, summer and winter', () => {
    vi.stubEnv('TZ', local)
    const london = calendarOf('Europe/London', { hours: { 'mon-fri': ['08:30-17:30'] } })
    const at = (text: string) => openness(london, Date.parse(text))
    expect(at('2026-10-23T07:30Z')).toEqual({ open: true, changesAt: Date.parse('2026-10-23T16:30Z') })
    expect(at('2026-10-23T16:30Z')).toEqual({ open: false, changesAt: Date.parse('2026-10-26T08:30Z') })
  })
})

test('gives no deadline during an endless pause, or past the horizon', () => {
  expect(deadline(calendarOf('UTC', office), 0, HOUR, [{ from: 0, to: Infinity }])).toBeNull()
  expect(deadline(calendarOf('UTC', { hours: { mon: ['09:00-09:01'] } }), 0, 10_000 * HOUR)).toBeNull()
})

test('hours that join up never close', () => {
  expect(openness(calendarOf(NY, allDay), 0)).toEqual({ open: true, changesAt: null })
})

describe('against a count of every minute', () => {
  const NAMES = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun']
  // Each starts a few days before its zone's clocks change.
  const SEASONS = [
    [NY, '2026-03-05'],
    [NY, '2026-10-29'],
    ['Europe/Berlin', '2026-10-22'],
    ['Australia/Lord_Howe', '2026-10-01'],
    ['Pacific/Chatham', '2026-04-02'],
    ['Pacific/Kiritimati', '2026-12-29'],
    ['Pacific/Pago_Pago', '2028-02-26'],
  ] as const
  const WINDOW = 12 * 1440
  // No range starts or ends between 01:00 and 04:00, where a wall-clock time may be missing or repeated.
  const minute = fc.oneof(fc.constant(0), fc.integer({ min: 240, max: 1439 }))
  const range = fc.tuple(minute, minute).filter(([from, to]) => from !== to)
  const shifts = fc.array(fc.tuple(fc.nat(6), range), { maxLength: 12 })
  const hhmm = (at: number) => new Date(at * MINUTE).toISOString().slice(11, 16)

  /** What a clock on the wall shows at each minute, read without Temporal. */
  const walls = SEASONS.map(([timeZone, date]) => {
    const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' })
    const quarters = Array.from({ length: WINDOW / 15 }, (_, at) =>
      Date.parse(`${format.format(Date.parse(date) + at * 15 * MINUTE).replace(' ', 'T')}Z`),
    )
    return quarters.flatMap((quarter) => Array.from({ length: 15 }, (_, at) => quarter / MINUTE + at))
  })

  test('deadlines and totals agree', () => {
    const scenario = fc.record({
      season: fc.nat(SEASONS.length - 1),
      monday: range,
      shifts,
      special: fc.uniqueArray(fc.nat(11), { maxLength: 5 }),
      opened: fc.nat(4 * 1440),
      target: fc.integer({ min: 1, max: 2400 }),
      pauses: fc.array(fc.tuple(fc.nat(8 * 1440), fc.nat(1500)), { maxLength: 4 }),
    })
    const property = fc.property(scenario, ({ season, monday, special, opened, target, pauses, ...rest }) => {
      const [zone, date] = SEASONS[season] ?? SEASONS[0]
      const all = [[0, monday] as const, ...rest.shifts]
      const dateOf = (day: number) => new Date(day * 1440 * MINUTE).toISOString().slice(0, 10)
      const days = special.map((offset) => Date.parse(date) / (1440 * MINUTE) + offset)
      const [holidays, workdays] = [days.slice(0, 3), days.slice(3)]
      const onDay = (weekday: number) => all.flatMap(([day, hours]) => (day === weekday ? [hours] : []))
      const week = NAMES.map((_, weekday) => onDay(weekday))
      const rangesOn = (day: number) =>
        holidays.includes(day) ? [] : (week[workdays.includes(day) ? 0 : (day + 3) % 7] ?? [])

      let [used, due] = [0, Infinity]
      for (let at = opened; at < WINDOW; at++) {
        const wall = walls[season]?.[at] ?? 0
        const [day, time] = [Math.floor(wall / 1440), wall % 1440]
        const open =
          rangesOn(day).some(([from, to]) => time >= from && (time < to || to < from)) ||
          rangesOn(day - 1).some(([from, to]) => to < from && time < to)
        if (!open || pauses.some(([from, length]) => at >= from && at < from + length)) continue
        if (++used === target) due = at + 1
      }

      const hours = NAMES.map((name, day) => [
        name,
        onDay(day).map(([from, to]) => `${hhmm(from)}-${hhmm(to).replace('00:00', '24:00')}`),
      ])
      const calendar = calendarOf(zone, {
        hours: Object.fromEntries(hours),
        holidays: holidays.map(dateOf),
        workdays: workdays.map(dateOf),
      })
      const real = (at: number) => Date.parse(date) + at * MINUTE
      const spans = pauses.map(([from, length]) => ({ from: real(from), to: real(from + length) }))
      const found = deadline(calendar, real(opened), target * MINUTE, spans)
      expect(timeCounted(calendar, real(opened), real(WINDOW), spans)).toBe(used * MINUTE)
      if (due === Infinity) expect(found).toBeGreaterThan(real(WINDOW))
      else expect(found).toBe(real(due))
    })
    fc.assert(property, { seed: 79, numRuns: 200 })
  })
})
