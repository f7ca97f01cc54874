import { expect, test } from 'vitest'
import { chartData, latestOf, lonePoints } from './chart-data.ts'

function temperatures(seconds: number[], values: (number | null)[], nowS = seconds.at(-1) ?? 0) {
  const series = [{ slot: 'a', temperatureC: values, powerDrawW: [], utilizationPct: [], memoryUsedMiB: [] }]
  const detail = { times: seconds.map((second) => second * 1000), series, facts: [], changes: [] }
  return chartData(detail, 'temperatureC', 5, nowS * 1000).lines[0]?.values
}

test('no line crosses time in which nothing was recorded', () => {
  expect(temperatures([0, 5, 10, 600, 605], [1, null, 3, 4, 5])).toEqual([1, null, 3, null, 4, 5])
})

test('samples kept less often than the interval are still joined', () => {
  expect(temperatures([0, 30, 60], [1, 2, 3])).toEqual([1, 2, 3])
})

test('a reading between gaps gets a point', () => {
  expect(lonePoints([0, null, 2, 3, null, 5])).toEqual([0, 5])
})

test('readings that have stopped leave a gap up to now', () => {
  expect(temperatures([0, 5], [1, 2], 12)).toEqual([1, 2])
  expect(temperatures([0, 5], [1, 2], 300)).toEqual([1, 2, null])
})

test('an old value is not given as the present one', () => {
  expect(latestOf([0, 5], [1, 2], true).value).toBe(2)
  expect(latestOf([0, 5], [1, 2], false)).toEqual({ value: null, lastReadAt: 5000 })
  expect(latestOf([0, 5, 300], [1, 2, null], true)).toEqual({ value: null, lastReadAt: 5000 })
  expect(latestOf([0], [null], true)).toEqual({ value: null, lastReadAt: null })
})
