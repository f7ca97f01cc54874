import { expect, test } from 'vitest'
import { age, memory, reading, recentUtcTime, utcTime } from './format.ts'

test('an age uses its largest unit, and is never negative', () => {
  expect([-900, 59_999, 60_000, 33 * 3_600_000, 72 * 3_600_000].map(age)).toEqual([
    '0 s',
    '59 s',
    '1 min',
    '33 h',
    '3 d',
  ])
})

test('times are in UTC, and an absurd one does not throw', () => {
  const at = Date.UTC(2026, 9, 26, 2, 0, 12)
  expect([recentUtcTime(at, at + 1000), recentUtcTime(at, at + 86_400_000)]).toEqual([
    '02:00:12 UTC',
    '2026-10-26 02:00:12 UTC',
  ])
  expect(utcTime(1e20)).toContain('??')
})

test('what was not read is not shown as zero', () => {
  expect([reading(null, 'W'), reading(0, '%'), memory(null, 81_920), memory(0, 81_920)]).toEqual([
    'not read',
    '0%',
    '80 GiB, use not read',
    '0 of 80 GiB',
  ])
})
