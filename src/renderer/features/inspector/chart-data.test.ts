import { expect, test } from 'vitest'
import { chartData, lonePoints } from './chart-data.ts'

function temperatures(seconds: number[], values: (number | null)[]) {
  const series = [{ slot: 'a', temperatureC: values, powerDrawW: [], utilizationPct: [], memoryUsedMiB: [] }]
  const detail = { times: seconds.map((second) => second * 1000), series, facts: [], changes: [] }
  return chartData(detail, 'temperatureC', 5).lines[0]?.values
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
