import { expect, test } from 'vitest'
import { compareHosts } from './order.ts'

test('sorts numbers by value, and ties only equal names', () => {
  const names = ['gpu-01', 'gpu-1', 'gpu-2', 'gpu-10', 'login', 'r2n9', 'r2n10', 'r10n1']
  expect(names.toReversed().sort(compareHosts)).toEqual(names)
  expect(compareHosts('n1', 'n1')).toBe(0)
})
