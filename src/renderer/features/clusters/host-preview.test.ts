import { expect, test } from 'vitest'
import { previewHosts, unusedName } from './host-preview.ts'

test('counts a host list and suggests a name from it', () => {
  expect(previewHosts('gpu-[001-064]')).toEqual({ summary: '64 nodes: gpu-001 … gpu-064', suggestedName: 'gpu' })
  expect(previewHosts('10.0.0.[1-2]').suggestedName).toBe('10.0.0.1')
  expect(previewHosts('gpu-[005-006],bastion').suggestedName).toBe('gpu')
  expect(previewHosts('gpu-[').summary).toBeNull()
})

test('a suggested name is not one in use', () => {
  expect(unusedName('gpu', ['gpu', 'gpu 2'])).toBe('gpu 3')
})
