import { expect, test } from 'vitest'
import { contractWith } from './test-terms.ts'

const hoursOf = (hours: string) => contractWith(`calendars: { c: { hours: ${hours} } }`).calendars?.c?.hours
const openDays = (days: string) => hoursOf(`{ "${days}": 09:00-17:00 }`)?.flatMap((day, at) => (day.length ? at : []))

test.each([
  ['mon-fri', [0, 1, 2, 3, 4]],
  ['SAT,Sun', [5, 6]],
  ['Fri-Mon', [0, 4, 5, 6]],
  ['monday, wed - thurs', [0, 2, 3]],
])('reads the days %s', (days, expected) => {
  expect(openDays(days)).toEqual(expected)
})

test('reads ranges that end at midnight or cross it', () => {
  expect(hoursOf('{ mon: ["22:00-06:00", "9:00-24:00", "18:00-00:00"] }')?.[0]).toEqual([
    [540, 1440],
    [1080, 1440],
    [1320, 1800],
  ])
})

test('a target is a length, or a length with a calendar of its own', () => {
  const { severities } = contractWith(
    'severities: { s: { update: 15m, resolution: { within: 48h, calendar: always } } }',
  )
  expect(severities).toEqual({
    s: { update: { within: 900_000 }, resolution: { within: 172_800_000, calendar: 'always' } },
  })
})

test.each([
  ['calendars: { c: { hours: {} } }', /calendars\.c\.hours.*never open/],
  ['calendars: { c: { hours: { mon: [] } } }', /never open/],
  ['calendars: { c: { hours: { weekdays: ["09:00-17:00"] } } }', /"weekdays" does not name days/],
  ['calendars: { c: { hours: { mon: ["09:00-24:01"] } } }', /not a range of hours/],
  ['calendars: { c: { hours: { mon: ["09:00-09:00"] } } }', /not a range of hours/],
  ['calendars: { c: { hours: { mon: ["09:00-17:00"] }, holidays: [2026-02-30] } }', /holidays.*real date/],
  ['calendars: { c: { hours: { tue: ["09:00-17:00"] }, workdays: [2026-10-10] } }', /Monday has none/],
  ['calendars: { always: { hours: { mon: ["09:00-17:00"] } } }', /built in/],
  ['severities: { s: { calendar: ofice, update: 1h } }', /severities\.s\.calendar.*no calendar named "ofice"/],
  ['severities: { s: { update: { within: 1h, calendar: constructor } } }', /s\.update\.calendar.*no calendar/],
  ['severities: { s: { update: soon } }', /not a length of time/],
  ['support: { portal: "http://example.com" }', /https/],
  ['escalation: [{ role: Manager, calendar: nope }]', /no calendar named "nope"/],
])('refuses %s', (clauses, cause) => {
  expect(() => contractWith(clauses)).toThrow(cause)
  expect(() => contractWith(clauses)).toThrow(/line 6/i)
})
