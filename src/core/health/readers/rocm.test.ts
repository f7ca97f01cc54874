import { expect, test } from 'vitest'
import { rocmSmi, sampleSerial } from '../../../../rig/samples.ts'
import { readRocmSmi } from './rocm.ts'

test('reads an MI300 between warnings', () => {
  expect(readRocmSmi(`WARNING: a {device} sleeps\n${rocmSmi()}\nWARNING: done`).gpus[1]).toMatchObject({
    index: 1,
    uuid: '0xa11ce0001',
    serial: sampleSerial(1),
    pciBusId: '0000:2A:00.0',
    model: 'AMD Instinct MI300X',
    driver: '6.9.1',
    vbios: '113-SAMPLE-001',
    temperatureC: 44,
    memoryTemperatureC: 37,
    utilizationPct: 3,
    powerDrawW: 141,
    memoryTotalMiB: 196_592,
    memoryUsedMiB: 280,
  })
})

test('reads the keys and non-values of ROCm 5', () => {
  const card0 = {
    'Card series': 'MI250',
    'Temperature (Sensor edge) (C)': '30.0',
    'Temperature (Sensor junction) (C)': '39.0',
    'Average Graphics Package Power (W)': 'N/A (Secondary die)',
    'Serial Number': '0',
    'Unique ID': 'N/A',
  }
  expect(readRocmSmi(JSON.stringify({ card0 })).gpus).toMatchObject([
    {
      model: 'MI250',
      temperatureC: 30,
      powerDrawW: null,
      serial: null,
      uuid: null,
      memoryTotalMiB: null,
      driver: null,
    },
  ])
})

test.each([
  ['ERROR:root:Driver not initialized (amdgpu not found in modules)', 'driver-not-loaded'],
  ['WARNING: No AMD GPUs specified', 'no-devices'],
  [rocmSmi().slice(0, -80), 'other'],
])('reports failure %#', (text, kind) => {
  expect(readRocmSmi(text)).toMatchObject({ gpus: [], failure: { kind } })
})
