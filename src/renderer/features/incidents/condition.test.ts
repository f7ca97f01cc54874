import { expect, test } from 'vitest'
import { aNode } from '../fleet/test-nodes.ts'
import { conditionOf, incidentsOn } from './condition.ts'

const fleet = [aNode('fine'), aNode('down', { state: 'unreachable' }), aNode('lost', { state: 'unknown' })]
const text = (nodes: string[], faulty: string[] = []) => conditionOf({ nodes, faulty }, fleet)?.text

test('a node is faulty if the record or the fleet says so', () => {
  expect([text(['lost'], ['lost']), text(['down', 'fine'])]).toEqual(['Faulty when last seen', 'Still faulty: 1 of 2'])
})

test('a node that is not seen has not recovered', () => {
  expect([text(['fine']), text(['fine', 'lost']), text(['unwatched']), text([])]).toEqual([
    'No fault now',
    'Not seen: 1 of 2',
    'Not seen',
    undefined,
  ])
})

test("a node's incident is first the one whose fault it still has", () => {
  const incidents = [
    { id: 'recovered', nodes: ['a', 'b'], faulty: ['b'] },
    { id: 'other', nodes: ['c'], faulty: ['c'] },
    { id: 'live', nodes: ['a'], faulty: ['a'] },
  ]
  expect(incidentsOn(incidents, ['a']).map(({ id }) => id)).toEqual(['live', 'recovered'])
})
