import { expect, test } from 'vitest'
import { readComputeApps } from './compute-apps.ts'

const header = 'gpu_uuid, pid, process_name, used_gpu_memory [MiB]\n'

test('reads processes, even with commas in their names', () => {
  expect(readComputeApps(`${header}GPU-a, 71, train --gpus=0,1, 900 MiB\nGPU-b, 72, [Not Found], [N/A]`)).toEqual([
    { uuid: 'GPU-a', pid: 71, name: 'train --gpus=0,1', memoryUsedMiB: 900 },
    { uuid: 'GPU-b', pid: 72, name: null, memoryUsedMiB: null },
  ])
})

test('tells no processes from no answer', () => {
  expect(readComputeApps(header)).toEqual([])
  expect(readComputeApps('No devices were found')).toBeNull()
  expect(readComputeApps('gpu_uuid, memory.used\nGPU-a, 4')).toBeNull()
})
