import { expect, test } from 'vitest'
import { clusterSettings } from '../../../core/fleet/cluster.ts'
import type { ClusterView } from '../../../core/fleet/views.ts'
import { applyUpdate, EMPTY_FLEET } from './apply-update.ts'
import { aNode } from './test-nodes.ts'

const cluster = (hosts: string): ClusterView => ({
  id: 'c',
  settings: clusterSettings.parse({ name: 'atlas', hosts }),
  simulated: false,
  usable: 0,
  paid: 0,
  banner: null,
  learnedGroups: [],
  sudoers: [],
})
const fleet = applyUpdate(EMPTY_FLEET, { clusters: [cluster('n[2,10]')], nodes: { c: [aNode('n10'), aNode('n2')] } })

test('an update replaces only the nodes that it names, which stay in host order', () => {
  const [first, second] = applyUpdate(fleet, { nodes: { c: [aNode('n10', { spare: true })] } }).nodes.get('c') ?? []
  expect(first).toBe(fleet.nodes.get('c')?.[0])
  expect(second).toMatchObject({ name: 'n10', spare: true })
})

test('nodes leave with the host list, and with their cluster', () => {
  const changed = applyUpdate(fleet, { clusters: [cluster('n[1-2]')], nodes: { c: [aNode('n1')] } })
  expect(changed.nodes.get('c')?.map(({ name }) => name)).toEqual(['n1', 'n2'])
  expect(applyUpdate(fleet, { clusters: [], nodes: { c: [aNode('n2')] } }).nodes.size).toBe(0)
})
