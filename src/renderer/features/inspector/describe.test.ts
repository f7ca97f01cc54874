import { expect, test } from 'vitest'
import { aGpu, aNode } from '../fleet/test-nodes.ts'
import { gpuCount, shortModel } from './describe.ts'

test('models are shortened to what people call them', () => {
  const models = [
    'NVIDIA A100-SXM4-80GB',
    'Tesla V100-PCIE-32GB',
    'AMD Instinct MI300X',
    'NVIDIA GeForce RTX 4090',
    'NVIDIA TITAN V',
  ]
  expect(models.map(shortModel)).toEqual(['A100', 'V100', 'MI300X', 'RTX 4090', 'TITAN V'])
})

test('a lost GPU is counted as missing, but unread ones are not', () => {
  expect(gpuCount(aNode('n', { gpus: [aGpu(), aGpu({ present: false, state: 'critical' })] }))).toBe('1 of 2 H100')
  expect(gpuCount(aNode('n', { gpus: [aGpu({ present: false, state: 'unknown' })] }))).toBe('1 H100, not read')
  expect(gpuCount(aNode('n', { state: 'unknown' }))).toBeNull()
})
