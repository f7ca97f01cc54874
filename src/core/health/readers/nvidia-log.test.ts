import { expect, test } from 'vitest'
import { nvidiaCsv, nvidiaQuery, nvidiaXml, sampleGpus } from '../../../../rig/samples.ts'
import { readNvidiaCsv } from './nvidia-csv.ts'
import { readNvidiaQuery } from './nvidia-query.ts'
import { readNvidiaXml } from './nvidia-xml.ts'

const gpus = sampleGpus(3, {
  1: {
    'clocks_throttle_reasons.active': '0x68',
    'ecc.errors.uncorrected.volatile.total': '3',
    'ecc.errors.uncorrected.aggregate.sram': '5',
    'ecc.errors.uncorrected.aggregate.sram.thresholdExceeded': 'Yes',
    'remapped_rows.failure': 'Yes',
  },
  2: {
    'fan.speed': 'Unknown Error',
    'fabric.state': 'In Progress',
    'fabric.status': 'N/A',
    serial: '0123',
    gpu_recovery_action: 'Reboot',
    'pcie.link.width.current': '4',
  },
})
const xml = nvidiaXml(gpus)
const query = nvidiaQuery(gpus)

test.each([
  ['XML', readNvidiaXml, xml],
  ['-q', readNvidiaQuery, query],
])('%s gives what CSV gives, alone or last in a loop', (_, read, text) => {
  const expected = {
    gpus: readNvidiaCsv(nvidiaCsv(gpus)).gpus.map((gpu) => ({ ...gpu, processes: 0 })),
    lost: [],
    failure: null,
    warnings: [],
  }
  expect(read(text)).toEqual(expected)
  expect(read(`$ nvidia-smi -q\n${text.replaceAll('71.25', '1.00')}${text}$ `.replaceAll('\n', '\r\n'))).toEqual(
    expected,
  )
})

test('counts processes', () => {
  const listed = xml.replace('<processes>', '<processes><process_info><pid>7</pid></process_info>')
  expect(readNvidiaXml(listed).gpus.map((gpu) => gpu.processes)).toEqual([1, 0, 0])
  const lines = query.replace(
    /Processes.*/,
    'Processes\n        Process ID : 7\n            Name : a\n        Process ID : 8',
  )
  expect(readNvidiaQuery(lines).gpus.map((gpu) => gpu.processes)).toEqual([2, 0, 0])
})

test('reads the reset flag of older drivers', () => {
  const flagged = query
    .replace('    PCI\n', '    GPU Reset Status\n        Reset Required : Yes\n    PCI\n')
    .replace(/.*Recovery Action.*/, '')
  expect(readNvidiaQuery(flagged).gpus[0]?.recoveryAction).toBe('Reset')
})

test('refuses XML that is cut short or damaged', () => {
  expect(() => readNvidiaXml(xml.slice(0, xml.indexOf('</gpu>') + 6))).toThrow('cut short')
  expect(() => readNvidiaXml(xml.replace('</gpu>', ''))).toThrow('damaged')
})

test('does not expand entities', () => {
  const text = `<!DOCTYPE a [<!ENTITY big "expanded">]>${xml.replace('NVIDIA H100 80GB HBM3', '&big;')}`
  expect(readNvidiaXml(text).gpus[0]?.model).toBe('&big;')
})

test('says when only some GPUs are listed, and gives them no index', () => {
  const report = readNvidiaXml(xml.replace('<attached_gpus>3', '<attached_gpus>8'))
  expect(report.warnings).toEqual([expect.stringContaining("3 of the node's 8")])
  expect(report.gpus.map((gpu) => gpu.index)).toEqual([null, null, null])
})

test('says when -q is cut short', () => {
  expect(readNvidiaQuery(query.slice(0, query.length / 2)).warnings).toEqual([expect.stringContaining('2 of')])
  expect(readNvidiaQuery(query.slice(0, -300)).warnings).toEqual([expect.stringContaining('last GPU')])
})

test('refuses -q that has lost its indentation', () => {
  expect(() => readNvidiaQuery(query.replace(/^ +/gm, ''))).toThrow('indentation')
})
