import { expect, test } from 'vitest'
import { nvidiaTable, sampleBusId, sampleGpus } from '../../../../rig/samples.ts'
import { readNvidiaTable } from './nvidia-table.ts'

test('reads each cell, and counts processes', () => {
  const changes = {
    'ecc.errors.uncorrected.volatile.total': '2',
    'mig.mode.current': 'Enabled',
    'utilization.gpu': '97 %',
  }
  expect(readNvidiaTable(nvidiaTable(sampleGpus(2, { 1: changes }), [1, 1]))).toMatchObject({
    gpus: [
      { index: 0, processes: 0, mig: false, eccUncorrected: 0 },
      {
        index: 1,
        model: 'NVIDIA H100 80GB HBM3',
        pciBusId: sampleBusId(1),
        driver: '570.10.02',
        persistence: true,
        temperatureC: 35,
        powerDrawW: 71,
        memoryUsedMiB: 4,
        memoryTotalMiB: 81559,
        utilizationPct: 97,
        eccEnabled: true,
        eccUncorrected: 2,
        mig: true,
        processes: 2,
        fieldErrors: [],
      },
    ],
    warnings: [],
  })
})

test('reads ERR! as a fault, and Off as the ECC mode', () => {
  const changes = { 'fan.speed': 'ERR!', 'power.draw': 'ERR!', 'ecc.errors.uncorrected.volatile.total': 'Off' }
  expect(readNvidiaTable(nvidiaTable(sampleGpus(1, { 0: changes }))).gpus).toMatchObject([
    {
      powerDrawW: null,
      eccEnabled: false,
      eccUncorrected: null,
      fieldErrors: [{ field: 'fan' }, { field: 'power.draw' }],
    },
  ])
})

test('says when the table ends early, and then knows no processes', () => {
  const table = nvidiaTable(sampleGpus(4)).split('\n').slice(0, 11).join('\n')
  expect(readNvidiaTable(table)).toMatchObject({
    gpus: [{ processes: null }, { processes: null }],
    warnings: [expect.stringContaining('cut short')],
  })
})
