import { expect, test } from 'vitest'
import { firstEffectiveTime, localText } from './effective-time.ts'
import { timeZone } from './time-zone.ts'

test.each(['UTC', 'America/New_York', 'europe/berlin', 'Asia/Kolkata', 'Asia/Calcutta'])('%s is a zone', (name) => {
  expect(timeZone.parse(name)).toBe(name)
})

test.each(['', 'New York', 'EST', 'Mars/Olympus', '2026-11-07T03:00Z'])('%j is not', (name) => {
  expect(timeZone.safeParse(name).error?.issues[0]?.message).toContain(`"${name}" is not a time zone`)
})

test("a first version starts with the month of the first record, in the contract's zone", () => {
  const now = Date.parse('2026-12-25T12:00Z')
  const from = (first: number | null, zone: string) => localText(firstEffectiveTime(first, now, zone), zone)
  expect(from(Date.parse('2026-10-01T03:00Z'), 'UTC')).toBe('2026-10-01 00:00')
  expect(from(Date.parse('2026-10-01T03:00Z'), 'America/Los_Angeles')).toBe('2026-09-01 00:00')
  expect(from(null, 'Asia/Tokyo')).toBe('2026-12-01 00:00')
  expect(from(Date.parse('2027-03-01T00:00Z'), 'UTC')).toBe('2026-12-01 00:00')
})
