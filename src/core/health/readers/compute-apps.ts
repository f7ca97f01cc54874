import { csvTable } from './csv-table.ts'
import { linesOf } from './lines.ts'
import { numberValue, textValue } from './values.ts'

export type ComputeApp = { uuid: string | null; pid: number | null; name: string | null; memoryUsedMiB: number | null }

const PROCESS_COLUMN = /^(?:pid|process_name|used_(?:gpu_)?memory)$/
const OTHER_COLUMN = /^(?:|timestamp|name|uuid|serial|pci\.bus_id|gpu_\w+)$/

const isHeader = (columns: string[]) =>
  columns.some((name) => PROCESS_COLUMN.test(name)) &&
  columns.every((name) => PROCESS_COLUMN.test(name) || OTHER_COLUMN.test(name))

/** Reads `--query-compute-apps` with `--format=csv`. Null when the text is no such listing. */
export function readComputeApps(text: string): ComputeApp[] | null {
  const table = csvTable(linesOf(text), isHeader)
  if (!table) return null
  const { columns, rows } = table
  const column = (name: RegExp) => columns.findIndex((column) => name.test(column))
  const [uuid, pid, name, memory] = [
    column(/^(?:gpu_)?uuid/),
    column(/^pid/),
    column(/^(?:process_)?name/),
    column(/^used_/),
  ]

  return rows
    .filter((cells) => !/^No running/i.test(cells[0] ?? ''))
    .map((cells) => {
      // nvidia-smi does not quote the commas in a process's name.
      const surplus = name < 0 ? 0 : cells.length - columns.length
      const row = surplus > 0 ? cells.toSpliced(name, surplus + 1, cells.slice(name, name + surplus + 1).join()) : cells
      return {
        uuid: textValue(row[uuid]),
        pid: numberValue(row[pid]),
        name: textValue(row[name]),
        memoryUsedMiB: numberValue(row[memory]),
      }
    })
}
