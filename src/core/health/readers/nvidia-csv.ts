import { InputError } from '../../input-error.ts'
import type { GpuReading, GpuReport } from '../readings.ts'
import { type CsvTable, csvTable } from './csv-table.ts'
import { fieldNamed } from './gpu-fields.ts'
import { gpuReading } from './gpu-reading.ts'
import { linesOf } from './lines.ts'
import { nvidiaReport } from './nvidia-messages.ts'

const NVIDIA_COLUMN =
  /^(?:(?:clocks\w*|ecc|fabric|memory|pci|pcie|power|remapped_rows|retired_pages|temperature|utilization)\.[\w.]+|pstate|gpu_uuid|gpu_bus_id|driver_version)$/

/** Plain words such as "name" head many a CSV, so they count only when every column is nvidia-smi's. */
function isGpuHeader(columns: string[]): boolean {
  const names = columns.filter((name) => name !== '' && name !== 'timestamp')
  return names.some((name) => NVIDIA_COLUMN.test(name)) || (names.length > 0 && names.every(fieldNamed))
}

export const hasGpuCsvHeader = (lines: string[]): boolean => csvTable(lines, isGpuHeader) !== null

/** A log taken in a loop has each GPU many times. A lost GPU's row has no UUID, and belongs to the last in its slot. */
function latestOfEach(gpus: GpuReading[]): GpuReading[] {
  const cardInSlot = new Map<string, string>()
  const latest = new Map<string | number, GpuReading>()
  for (const [row, gpu] of gpus.entries()) {
    const slot = `${gpu.index ?? ''}${gpu.pciBusId ?? ''}`
    const card = gpu.uuid ?? gpu.serial ?? cardInSlot.get(slot) ?? ''
    if (slot !== '') cardInSlot.set(slot, card)
    latest.set(slot + card || row, gpu)
  }
  return [...latest.values()]
}

function refuseAnonymousLoop({ columns, rows }: CsvTable) {
  if (columns.some((name) => /^(?:index|uuid|serial|pci\.bus_id)$/.test(fieldNamed(name) ?? ''))) return
  const timeOf = (row: string[] | undefined) => Date.parse(row?.[columns.indexOf('timestamp')] ?? '')
  if (timeOf(rows.at(-1)) - timeOf(rows[0]) >= 1000) {
    throw new InputError('This CSV was logged over time, and no column tells its GPUs apart. Add index to --query-gpu.')
  }
}

/** Reads `--query-gpu` and `--query-remapped-rows` with `--format=csv`, header included. */
export function readNvidiaCsv(text: string): GpuReport {
  const lines = linesOf(text)
  const table = csvTable(lines, isGpuHeader)
  if (!table) return nvidiaReport(lines, null)
  refuseAnonymousLoop(table)

  const { columns, rows } = table
  const width = columns.findLastIndex(Boolean) + 1
  const gpus: GpuReading[] = []
  const warnings: string[] = []
  for (const [at, cells] of rows.entries()) {
    if (cells.length < width || cells.slice(columns.length).some(Boolean)) {
      warnings.push(
        `Row ${at + 1} has ${cells.length} values for ${width} columns and was not read: a GPU may be missing.`,
      )
    } else gpus.push(gpuReading(columns.map((name, i) => [name, cells[i] ?? ''])))
  }
  return nvidiaReport(lines, latestOfEach(gpus), warnings.slice(0, 3))
}
