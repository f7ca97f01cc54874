import { expect, test } from 'vitest'
import { columnsFor, gridRows, linesOf, moveFrom } from './grid-rows.ts'
import { aNode } from './test-nodes.ts'

test('rows follow the switches in natural order, with unlabelled nodes last', () => {
  const nodes = [
    aNode('login', { role: 'login' }),
    aNode('a', { switch: 'leaf10' }),
    aNode('b', { switch: 'leaf2', state: 'warning' }),
    aNode('c', { switch: 'leaf2', state: 'unknown' }),
  ]
  expect(gridRows(nodes, nodes).map(({ label, tally, short }) => [label, tally, short])).toEqual([
    ['leaf2', '1 usable', true],
    ['leaf10', '1 usable', false],
    ['No switch', '1 working', false],
  ])
})

test('without switches rows are groups, and a search does not change their counts', () => {
  const nodes = [aNode('a'), aNode('b'), aNode('c', { group: 'A100' })]
  expect(gridRows(nodes, nodes.slice(0, 1))).toMatchObject([
    { label: 'H100', tally: '2 usable', nodes: [{ name: 'a' }] },
  ])
})

test('a row that does not fit is split evenly', () => {
  expect([columnsFor(800, 8, 3), columnsFor(600, 8, 3), columnsFor(0, 8, 3), columnsFor(1000, 1024, 3)]).toEqual([
    8, 4, 1, 8,
  ])
})

test('arrows move over wrapped and short lines, and stop at the edges', () => {
  const nodes = [...'abcd'].map((name) => aNode(name, { switch: '1' })).concat(aNode('e', { switch: '2' }))
  const lines = linesOf(gridRows(nodes, nodes), 3)
  expect(lines).toEqual([['a', 'b', 'c'], ['d'], ['e']])
  const keys = ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Home', 'End', 'x']
  expect(keys.map((key) => moveFrom(lines, 'c', key))).toEqual(['c', 'd', 'b', 'd', 'a', 'e', undefined])
})
