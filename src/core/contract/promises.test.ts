import { expect, test } from 'vitest'
import { promisesOf } from './promises.ts'
import { readContract } from './read.ts'
import { EXAMPLE } from './test-contract.ts'

const linesOf = (text: string) => promisesOf(readContract(text)).flatMap(({ lines }) => lines)

test('says where each tier begins, and on which hours each clock runs', () => {
  expect(linesOf(EXAMPLE)).toEqual(
    expect.arrayContaining([
      '64 nodes at 20 USD a node-hour: 921,600 USD in 30 days.',
      '10% back below 99.5%: over 216 min down on one node in 30 days.',
      '25% back below 99%: over 432 min down on one node in 30 days.',
      'sev3: first human reply in 8 h of office hours, resolution in 48 h.',
    ]),
  )
})

test('pools the minutes of a fleet', () => {
  expect(linesOf(EXAMPLE.replace('scope: node', 'scope: fleet')).join()).toContain('over 13,824 node-minutes')
})

test('says what is not promised', () => {
  expect(linesOf(EXAMPLE.replace(' gpu,', '')).join()).toContain(
    'A dead GPU on a node that still answers earns nothing',
  )
  expect(linesOf(EXAMPLE.replace(/calendars:.*/s, '')).slice(1)).toEqual([
    'No uptime is promised.',
    'No response time is promised, so tickets have no clocks.',
  ])
})
