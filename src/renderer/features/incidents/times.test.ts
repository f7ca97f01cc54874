import { expect, test } from 'vitest'
import { dayText, lengthText, readPastTime } from './times.ts'

const now = Date.UTC(2026, 11, 12, 0, 10)

test('a time of day alone is the last one, even across midnight', () => {
  expect(
    ['0:05', '23:50 UTC', '2026-12-01 03:00', '2026-12-01T03:00+01:00'].map((text) => readPastTime(text, now)),
  ).toEqual([
    Date.UTC(2026, 11, 12, 0, 5),
    Date.UTC(2026, 11, 11, 23, 50),
    Date.UTC(2026, 11, 1, 3),
    Date.UTC(2026, 11, 1, 2),
  ])
  expect(() => readPastTime('25:00', now)).toThrow('"25:00" is not a time')
})

test('lengths and days are worded', () => {
  expect([-1, 60_000, 27_000_000, 180_000_000].map(lengthText)).toEqual([
    'under 1 min',
    '1 min',
    '7 h 30 min',
    '2 d 2 h',
  ])
  expect(dayText(now)).toBe('Sat 12 Dec 2026')
})
