import { expect, test } from 'vitest'
import type { GpuView, NodeView } from '../../../core/fleet/views.ts'
import { cellLook, LENSES, lensReading } from './lenses.ts'
import { aGpu, aNode } from './test-nodes.ts'

const looks = (gpu: Partial<GpuView>, node: Partial<NodeView> = {}) =>
  LENSES.map((lens) => cellLook(aNode('n', node), aGpu(gpu), lens))

test('zero is low, but a missing reading is unknown', () => {
  expect(looks({ temperatureC: 80 })).toEqual(['healthy', 'heat-0', 'heat-4', 'heat-0'])
  expect(looks({ utilizationPct: null, temperatureC: null, memoryTotalMiB: null })).toEqual([
    'healthy',
    'unknown',
    'unknown',
    'unknown',
  ])
})

test('a fault shows through every lens, and takes the green from its neighbours', () => {
  expect(new Set(looks({ state: 'critical' }))).toEqual(new Set(['critical']))
  expect(looks({}, { state: 'critical' })[0]).toBe('sidelined')
})

test('the old readings of an unknown node are not drawn', () => {
  expect(new Set(looks({}, { state: 'unknown' }))).toEqual(new Set(['unknown']))
})

test("a tile's figure leaves out what was not read", () => {
  const gpus = [aGpu({ utilizationPct: 90, temperatureC: 71 }), aGpu({ utilizationPct: null })]
  expect(LENSES.map((lens) => lensReading(aNode('n', { gpus }), lens))).toEqual([null, '90%', '71 °C', '0%'])
})
