import { InputError } from '../../input-error.ts'
import type { GpuReport } from '../readings.ts'
import { linesOf } from './lines.ts'
import { logReport, type PathValues } from './nvidia-log.ts'
import { isNvidiaMessage } from './nvidia-messages.ts'

const BANNER = /^\s*=+NVSMI LOG=+$/
const GPU = /^\s*GPU ([0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\.\d)$/i

export const isNvidiaQuery = (lines: string[]): boolean => lines.some((line) => BANNER.test(line) || GPU.test(line))

/** Indentation nests lines under the headings above them. A heading's own text is empty. */
function valuesIn(lines: string[]): PathValues {
  const headings: { indent: number; path: string }[] = []
  return lines.map((line) => {
    const indent = line.search(/\S/)
    while ((headings.at(-1)?.indent ?? -1) >= indent) headings.pop()
    const colon = line.indexOf(':')
    const label = (colon < 0 ? line : line.slice(0, colon)).trim().toLowerCase()
    const path = (headings.at(-1)?.path ?? '') + label
    if (colon < 0) headings.push({ indent, path: `${path}/` })
    return [path, colon < 0 ? '' : line.slice(colon + 1).trim()]
  })
}

function processCount(values: PathValues): number | null {
  const listed = values.filter(([path]) => path === 'processes/process id').length
  return listed > 0 || values.some(([path, text]) => path === 'processes' && text === 'None') ? listed : null
}

/** A full report runs from the product's name to its processes. One narrowed by `-d` has neither. */
function isCutShort(values: PathValues): boolean {
  const has = (wanted: string) => values.some(([path]) => path === wanted)
  return values.length <= 1 || (has('product name') && !has('processes'))
}

/** Reads `nvidia-smi -q`, whole or narrowed by `-d`. Of a log taken in a loop, it reads the last report. */
export function readNvidiaQuery(text: string): GpuReport {
  const all = linesOf(text)
  const lines = all.slice(all.findLastIndex((line) => BANNER.test(line)) + 1).filter((line) => !isNvidiaMessage(line))
  const starts = lines.flatMap((line, at) => (GPU.test(line) ? at : []))
  const gpus = starts.map((start, i) => {
    const [title = '', ...body] = lines.slice(start, starts[i + 1])
    // Without its nesting, "Current" or "Total" could belong to any heading, and faults would go unread.
    if (body.length > 1 && body.every((line) => line.search(/\S/) === title.search(/\S/))) {
      throw new InputError('This nvidia-smi -q output has lost its indentation. Save it to a file, or use -q -x.')
    }
    const values: PathValues = [['pci.bus_id', GPU.exec(title)?.[1] ?? ''], ...valuesIn(body)]
    return { values, processes: processCount(values) }
  })
  const last = gpus.at(-1)
  const warnings = last && isCutShort(last.values) ? ['The output is cut short in its last GPU.'] : []
  const node = lines.slice(0, starts[0]).flatMap((line) => valuesIn([line]))
  return logReport(all, { node, gpus }, warnings)
}
