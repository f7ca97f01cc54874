import type { GpuReading, GpuReport } from '../readings.ts'
import type { GpuField } from './gpu-fields.ts'
import { gpuReading } from './gpu-reading.ts'
import { linesOf } from './lines.ts'
import { nvidiaReport } from './nvidia-messages.ts'
import { numberValue } from './values.ts'

const BUS_ID = /^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\.\d/i

/** A line's cells, with runs of spaces made one. None for a line that is not a whole row. */
const cellsOf = (line = '') =>
  line
    .replace(/\s+/g, ' ')
    .split('|')
    .slice(1, -1)
    .map((cell) => cell.trim())

function startsGpu(line: string): boolean {
  const [identity = '', bus = ''] = cellsOf(line)
  return /^\d+ /.test(identity) && BUS_ID.test(bus)
}

export const isNvidiaTable = (lines: string[]): boolean =>
  lines.some((line) => /^\s*\| NVIDIA-SMI \d/.test(line) || startsGpu(line))

function readRows([first, second, third]: string[], driver: string): GpuReading {
  const [identity = '', bus = '', ecc = ''] = cellsOf(first)
  const [sensors = '', memory = '', use = ''] = cellsOf(second)
  const [, index, name, persistence] = /^(\d+) (.*?)(?: (On|Off|N\/A|ERR!|TCC|WDDM))?$/.exec(identity) ?? []
  const [fan, temperature, , power] = sensors.split(' ')
  const [used, total] = memory.includes(' / ') ? memory.split(' / ') : [memory, memory]
  const values: [GpuField, string | undefined][] = [
    ['index', index],
    ['name', name],
    ['persistence_mode', persistence],
    ['pci.bus_id', BUS_ID.exec(bus)?.[0]],
    ['driver_version', driver],
    ['fan', fan],
    ['temperature.gpu', temperature],
    ['power.draw', power],
    ['memory.used', used],
    ['memory.total', total],
    ['utilization.gpu', use.split(' ')[0]],
    ['mig.mode.current', cellsOf(third)[2]],
    ['ecc.errors.uncorrected.volatile.total', ecc.replace('*', '')],
  ]
  // The ECC cell is a count where ECC is on and can be counted, and otherwise the mode.
  const eccEnabled = /^(?:\d|On)/.test(ecc) ? true : ecc.startsWith('Off') ? false : null
  return { ...gpuReading(values.map(([field, text]) => [field, text ?? ''])), eccEnabled }
}

/** The GPU of each listed process. Null unless the list is there to its closing border. */
function processGpus(lines: string[]): (number | null)[] | null {
  const heading = lines.findIndex((line) => /^\s*\| Processes:/.test(line))
  const rows = lines.slice(heading + 1)
  if (heading < 0 || !rows.some((line) => /^\s*\+-/.test(line))) return null
  return rows.map((line) => numberValue(cellsOf(line)[0]?.split(' ')[0]))
}

/** Reads the table that plain `nvidia-smi` prints. Of several tables, it reads the last. */
export function readNvidiaTable(text: string): GpuReport {
  const all = linesOf(text)
  const lines = all.slice(
    Math.max(
      0,
      all.findLastIndex((line) => line.includes('| NVIDIA-SMI ')),
    ),
  )
  const banner = lines.slice(0, 3).join(' ')
  const driver = /(?:Driver|KMD) Version: *([\d.]+)/.exec(banner)?.[1] ?? ''
  const owners = processGpus(lines)
  const processes = owners && Map.groupBy(owners, (index) => index)

  const gpus = lines.flatMap((line, at) => {
    if (!startsGpu(line)) return []
    const gpu = readRows(lines.slice(at, at + 3), driver)
    return { ...gpu, processes: processes && (processes.get(gpu.index)?.length ?? 0) }
  })
  const reachesEnd = lines.some((line) => /^\s*\| (?:Processes|MIG devices):/.test(line))
  const warnings = reachesEnd ? [] : ['The table ends before its process list: if it was cut short, GPUs are missing.']
  return nvidiaReport(all, gpus.length > 0 ? gpus : null, warnings)
}
