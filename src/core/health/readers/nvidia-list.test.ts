import { expect, test } from 'vitest'
import { lostGpuLine, nvidiaList, sampleUuid } from '../../../../rig/samples.ts'
import { readNvidiaList } from './nvidia-list.ts'

test('lists GPUs, but neither MIG devices nor lost ones', () => {
  const report = readNvidiaList(`${nvidiaList()}  MIG 1g.10gb Device 0: (UUID: MIG-1)\n${lostGpuLine(2)}`)
  expect(report).toMatchObject({
    gpus: [0, 1].map((index) => ({ index, uuid: sampleUuid(index), model: 'NVIDIA H100 80GB HBM3' })),
    lost: [{ pciBusId: '0000:3A:00.0' }],
    failure: null,
  })
})

test('reports a failure', () => {
  expect(readNvidiaList('No devices found.').failure?.kind).toBe('no-devices')
})
