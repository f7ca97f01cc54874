import { expect, test } from 'vitest'
import { nvlinkStatus, sampleGpus } from '../../../../rig/samples.ts'
import { readNvlinkErrors, readNvlinkStatus } from './nvlink.ts'

test('reads links that are up and down', () => {
  const others =
    'GPU 2: A100 (UUID: GPU-c)\nNVML: Unable to retrieve NVLink information as all links are inActive\nGPU 3: L4 (UUID: GPU-d)'
  expect(readNvlinkStatus(nvlinkStatus(sampleGpus(), { 0: [2], 1: [0, 1, 2, 3] }) + others)).toMatchObject([
    { index: 0, activeGBps: [50, 50, 50], inactive: [2], allInactive: false },
    { index: 1, activeGBps: [], inactive: [0, 1, 2, 3], allInactive: true },
    { index: 2, uuid: 'GPU-c', model: 'A100', inactive: [], allInactive: true },
    { index: 3, activeGBps: [], inactive: [], allInactive: false },
  ])
})

test('sums error counters, and nothing else', () => {
  const gpu = (index: number, ...counters: string[]) => [
    `GPU ${index}: X (UUID: GPU-${index})`,
    ...counters.map((counter) => `\t Link 0: ${counter}`),
  ]
  const text = [
    gpu(0, 'Replay Errors: 1', 'Recovery Errors: 2', 'CRC Errors: 4'),
    gpu(
      1,
      'Tx packets: 900',
      'Rx Errors: 1',
      'Link recovery failed events: 2',
      'Total link recovery events: 2',
      'Symbol Errors: 8',
      'Symbol BER: 15e-255',
      'FEC Errors - 0: 7000',
      'Raw Errors: 300',
    ),
    gpu(2),
  ]
  expect(readNvlinkErrors(text.flat().join('\n'))).toEqual([
    { index: 0, uuid: 'GPU-0', errors: 7 },
    { index: 1, uuid: 'GPU-1', errors: 11 },
  ])
})
