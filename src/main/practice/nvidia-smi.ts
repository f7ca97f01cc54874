import { parseArgs } from 'node:util'
import type { Machine, SimulatedGpu } from './machine.ts'

export type Printed = { stdout: string; stderr: string; exitCode: number }

export const printed = (lines: string[], exitCode = 0): Printed => ({
  stdout: lines.map((line) => `${line}\n`).join(''),
  stderr: '',
  exitCode,
})

const MODEL = 'NVIDIA H100 80GB HBM3'
const LINKS = 18

export function fieldsOf(machine: Machine, gpu: SimulatedGpu): Record<string, string> {
  const index = machine.gpus.indexOf(gpu)
  // Each card has a level of its own, and wanders slowly round it.
  const own = Number(gpu.serial.slice(-2)) / 100
  const wander = Math.sin(Date.now() / 23_000 + own * 40)
  const byLoad = (idle: number, busy: number, spread: number) =>
    machine.busy ? busy + spread * (own - 0.5 + wander / 5) : idle + spread * (own / 4)
  const temperature = Math.round(byLoad(31, 63, 14))
  return {
    index: String(index),
    uuid: gpu.uuid,
    serial: gpu.serial,
    'pci.bus_id': `0000${gpu.pci.toUpperCase()}.0`,
    name: MODEL,
    driver_version: '580.105.08',
    vbios_version: '96.00.A5.00.01',
    persistence_mode: 'Enabled',
    'mig.mode.current': 'Disabled',
    'memory.total': '81559',
    'memory.used': machine.busy ? String(68_000 + Math.round(own * 6000)) : '0',
    'utilization.gpu': machine.busy ? String(Math.round(byLoad(0, 94, 8))) : '0',
    'temperature.gpu': String(temperature),
    'temperature.memory': String(temperature + 6),
    'power.draw': byLoad(68, 640, 60).toFixed(2),
    'clocks_throttle_reasons.active': machine.busy ? '0x0000000000000000' : '0x0000000000000001',
    'pcie.link.width.current': '16',
    'pcie.link.width.max': '16',
    'ecc.mode.current': 'Enabled',
    'ecc.errors.corrected.volatile.total': '0',
    'ecc.errors.uncorrected.volatile.total': '0',
    'ecc.errors.uncorrected.aggregate.sram': '0',
    'ecc.errors.uncorrected.aggregate.sram.thresholdExceeded': 'No',
    'retired_pages.single_bit_ecc.count': '[N/A]',
    'retired_pages.double_bit.count': '[N/A]',
    'retired_pages.pending': '[N/A]',
    'remapped_rows.uncorrectable': '0',
    'remapped_rows.pending': 'No',
    'remapped_rows.failure': 'No',
    'fabric.state': 'Completed',
    'fabric.status': 'Success',
    gpu_recovery_action: 'None',
    ...gpu.fields,
  }
}

const lostLine = (gpu: SimulatedGpu) =>
  `Unable to determine the device handle for GPU${gpu.pci.toUpperCase()}.0: Unknown Error`

function query(machine: Machine, gpus: SimulatedGpu[], names: string[]): Printed {
  const rows = gpus.map((gpu) => fieldsOf(machine, gpu))
  const unknown = names.find((name) => rows[0]?.[name] === undefined)
  if (unknown) return printed([`Field "${unknown}" is not a valid field to query.`], 2)
  return printed([names.join(', '), ...rows.map((row) => names.map((name) => row[name]).join(', '))])
}

/** The heart of what `-q` prints of a GPU: each label, and the field that gives its value. */
const LOG_LINES = {
  '    Product Name': 'name',
  '    Persistence Mode': 'persistence_mode',
  '    Serial Number': 'serial',
  '    GPU UUID': 'uuid',
  '    VBIOS Version': 'vbios_version',
  '    GPU Recovery Action': 'gpu_recovery_action',
  '    PCI\n        Bus Id': 'pci.bus_id',
  '    ECC Errors\n        Volatile\n            DRAM Uncorrectable': 'ecc.errors.uncorrected.volatile.total',
  '    Remapped Rows\n        Pending': 'remapped_rows.pending',
  '        Remapping Failure Occurred': 'remapped_rows.failure',
}

function fullLog(machine: Machine, gpus: SimulatedGpu[]): Printed {
  const pair = (label: string, value = '') => `${label.replace(/.*$/, (last) => last.padEnd(42))}: ${value}`
  const rows = gpus.map((gpu) => fieldsOf(machine, gpu))
  return printed([
    '',
    '==============NVSMI LOG==============',
    '',
    pair('Driver Version', rows[0]?.driver_version),
    pair('Attached GPUs', String(machine.gpus.length)),
    ...rows.flatMap((row) => [
      `GPU ${row['pci.bus_id']}`,
      ...Object.entries(LOG_LINES).map(([label, field]) => pair(label, row[field])),
      '',
    ]),
  ])
}

/** Answers the calls that the probes and the evidence capture make. */
export function nvidiaSmi(machine: Machine, args: string[]): Printed {
  const options = { 'query-gpu': { type: 'string' }, id: { type: 'string', short: 'i' } } as const
  const { values } = parseArgs({ args, options, strict: false })
  const title = (gpu: SimulatedGpu) => `GPU ${machine.gpus.indexOf(gpu)}: ${MODEL} (UUID: ${gpu.uuid})`
  if (args.includes('-L')) return printed(machine.gpus.map((gpu) => (gpu.lost ? lostLine(gpu) : title(gpu))))

  const ids = typeof values.id === 'string' ? values.id.split(',') : null
  const chosen = machine.gpus.filter((gpu, at) => !ids || ids.includes(gpu.uuid) || ids.includes(String(at)))
  const lost = chosen.find((gpu) => gpu.lost)
  if (lost) return printed([lostLine(lost)], 15)
  if (typeof values['query-gpu'] === 'string') return query(machine, chosen, values['query-gpu'].split(','))
  if (args[0] === '-q') return fullLog(machine, chosen)
  if (args[0] !== 'nvlink') return printed(['The simulated nvidia-smi does not have that option.'], 2)
  const link = (gpu: SimulatedGpu, at: number) =>
    args.includes('-e') ? 'Replay Errors: 0' : at < gpu.linksDown ? '<inactive>' : '26.562 GB/s'
  return printed(
    chosen.flatMap((gpu) => [
      title(gpu),
      ...Array.from({ length: LINKS }, (_, at) => `\t Link ${at}: ${link(gpu, at)}`),
    ]),
  )
}
