import type { GpuReport } from '../readings.ts'
import { gpuReading } from './gpu-reading.ts'
import { linesOf } from './lines.ts'
import { nvidiaReport } from './nvidia-messages.ts'
import { textValue } from './values.ts'

const TITLE = /^\s*GPU (\d+): (.{1,100}?)(?: \(UUID: ([^)]*)\))?$/

/** The line that names a GPU in `-L` and in `nvlink`. */
export function gpuTitle(line: string): { index: number; model: string | null; uuid: string | null } | null {
  const match = TITLE.exec(line)
  return match && { index: Number(match[1]), model: textValue(match[2]), uuid: textValue(match[3]) }
}

/** Reads `nvidia-smi -L`. */
export function readNvidiaList(text: string): GpuReport {
  const lines = linesOf(text)
  const gpus = lines.flatMap((line) => {
    const title = gpuTitle(line)
    return title ? { ...gpuReading([]), ...title } : []
  })
  return nvidiaReport(lines, gpus.length > 0 ? gpus : null)
}
