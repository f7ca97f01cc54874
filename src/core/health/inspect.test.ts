import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { judgeTwice, NOW, soundNode, told } from '../../../rig/observed.ts'
import {
  dmesg,
  ibstat,
  lfsDf,
  nvidiaCsv,
  nvidiaQuery,
  nvidiaTable,
  nvidiaXml,
  nvlinkStatus,
  rocmSmi,
  sampleGpus,
  xidMessage,
} from '../../../rig/samples.ts'
import { inspect } from './inspect.ts'
import { readNvidiaCsv } from './readers/nvidia-csv.ts'

const hot = sampleGpus(8, { 6: { 'temperature.gpu': '93' } })

test.each([nvidiaCsv, nvidiaXml, nvidiaQuery, nvidiaTable])(
  'saved output gives the findings of a live node: %o',
  (write) => {
    const live = judgeTwice(soundNode('gpu-01', readNvidiaCsv(nvidiaCsv(hot)).gpus))
    expect(told(live)).toEqual(['warning: GPU 6 is hot at 93 °C'])
    expect(told(inspect(write(hot), NOW))).toEqual(told(live))
  },
)

test('a kernel log gives its distinct codes, in order', () => {
  const result = inspect(dmesg([xidMessage(1, 119), xidMessage(0, 13), xidMessage(1, 119)]), NOW)
  expect(result).toMatchObject({ kind: 'kernel-log', xids: [13, 119], sxids: [] })
  expect(result.findings.map(({ severity, label }) => [severity, label])).toEqual([
    ['critical', 'Xid 119'],
    ['info', 'Xid 13'],
  ])
})

test('ibstat, lfs df and rocm-smi are judged too', () => {
  expect(told(inspect(ibstat([{}, { up: false }]), NOW))).toEqual(['critical: InfiniBand port mlx5_1 is down'])
  expect(inspect(lfsDf([30, 99]), NOW).findings).toMatchObject([{ check: 'lustre', severity: 'critical' }])
  expect(inspect(rocmSmi(4), NOW)).toMatchObject({ gpus: { length: 4 }, findings: [] })
})

test.each([
  [ibstat([{}, { up: false }])],
  [lfsDf([99])],
  [nvidiaCsv(hot)],
  [dmesg(['Out of memory: Killed process 7 (trainer) total-vm:9kB'])],
  [nvlinkStatus(sampleGpus(), { 0: [1] })],
])('a sound table with a second tool below it is refused, and never an all-clear: %#', (second) => {
  expect(() => inspect(nvidiaTable() + second, NOW)).toThrow('one at a time')
})

describe.skipIf(!process.env.WARROOM_CORPUS)('public captures', () => {
  const corpus = process.env.WARROOM_CORPUS ?? ''
  const faulty = {
    'nvidia-smi-xml/v100-retired-pages-pending-410.xml': 'critical',
    'nvidia-smi-text/q-h100-x8-hw-slowdown-535.txt': 'critical',
    'nvidia-smi-text/table-fan-err-525.txt': 'warning',
    'nvidia-smi-text/nvlink-a100-all-inactive.txt': 'critical',
    'nvidia-smi-text/error-device-handle.txt': 'critical',
    'kernel-log/dmesg-T-xid119-gsp-timeout.log': 'critical',
    'kernel-log/dmesg-decode-iso-xid13-43-storm.log': 'warning',
    'kernel-log/dmesg-xid79-sxid20034.log': 'critical',
    'kernel-log/dmesg-xid149-154-nvlink5.log': 'critical',
    'infiniband/ibstat-h100-down-polling.txt': 'critical',
    'infiniband/ibstat-a100-ibpanic.txt': 'warning',
  }

  test('those of faulty machines raise an alarm, and no other does', () => {
    const files = readFileSync(join(corpus, 'EXPECT.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).file)
    const alarms = files
      .filter((file) => /^(nvidia-smi|amd-smi|kernel-log|infiniband\/ibstat|storage\/lfs)/.test(file))
      .map((file) => [file, inspect(readFileSync(join(corpus, file), 'utf8'), NOW).findings[0]?.severity])
      .filter(([, severity]) => severity === 'warning' || severity === 'critical')
    expect(Object.fromEntries(alarms)).toEqual(faulty)
  })
})
