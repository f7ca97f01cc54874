import { expect, test } from 'vitest'
import { backoffMs } from './backoff.ts'

test('doubles up to the cap, less up to half as jitter', () => {
  expect([1, 2, 3, 5000].map((failures) => backoffMs(failures, 500, 10_000, 1))).toEqual([500, 1000, 2000, 10_000])
  expect(backoffMs(9, 500, 10_000, 0)).toBe(5000)
})
