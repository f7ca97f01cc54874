import { expect, test } from 'vitest'
import { type Filter, searchClusters, searchFor, shownNodes } from './search.ts'
import { aFinding, aGpu, aNode } from './test-nodes.ts'

const nodes = [
  aNode('gpu-001', { switch: 'leaf-01', gpus: [aGpu({ serial: '1654017', uuid: 'GPU-017aa-bb' })] }),
  aNode('gpu-002', { spare: true, group: '训练', unchecked: [{ check: 'xid', reason: 'Hidden' }] }),
  aNode('gpu-017', { state: 'critical', findings: [aFinding()] }),
]
const found = (query: string, filter: Filter = 'all') =>
  shownNodes(nodes, searchFor(query), filter).map(({ name }) => name)

test.each([
  ['gpu-[002-017]', ['gpu-002', 'gpu-017']],
  ['gpu-001,gpu-017', ['gpu-001', 'gpu-017']],
  [' LEAF-01 ', ['gpu-001']],
  ['h100 80gb', ['gpu-001']],
  ['训练', ['gpu-002']],
  ['xid 79', ['gpu-017']],
  ['1654017', ['gpu-001']],
  ['gpu-017aa', ['gpu-001']],
  ['.*', []],
])('finds %j', (query, names) => {
  expect(found(query)).toEqual(names)
})

test('part of a name does not also match serials and UUIDs', () => {
  expect(found('017')).toEqual(['gpu-017'])
})

test('says why a host list is malformed, but not of ordinary words', () => {
  expect(searchFor('gpu-[001').problem).toEqual(expect.any(String))
  expect(searchFor('fell off (the bus').problem).toBeNull()
})

test('the filter narrows the search', () => {
  expect([found('', 'spare'), found('', 'unchecked'), found('gpu', 'fault'), found('leaf', 'fault')]).toEqual([
    ['gpu-002'],
    ['gpu-002'],
    ['gpu-017'],
    [],
  ])
})

test('finds nodes in every cluster, those of the current one first', () => {
  const fleet = {
    clusters: [{ id: 'a' }, { id: 'b' }, { id: 'c' }],
    nodes: new Map([
      ['a', [aNode('gpu-1')]],
      ['b', [aNode('login')]],
      ['c', [aNode('gpu-2')]],
    ]),
  }
  expect(searchClusters(searchFor('gpu'), fleet, 'c')).toMatchObject([
    { cluster: { id: 'c' }, nodes: [{ name: 'gpu-2' }] },
    { cluster: { id: 'a' }, nodes: [{ name: 'gpu-1' }] },
  ])
})
