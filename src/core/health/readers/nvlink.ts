import type { NvlinkReading } from '../readings.ts'
import { linesOf } from './lines.ts'
import { gpuTitle } from './nvidia-list.ts'

export type NvlinkErrors = { index: number; uuid: string | null; errors: number }

// Blackwell also lists traffic, error rates, errors that FEC corrected, and a total of the two kinds of recovery.
const ERROR_COUNTER =
  /^\s*Link \d+: (?:(?:Replay|Recovery|(?:Data |Flit )?CRC(?: Data| Flit)?|Malformed packet|Buffer overrun|Rx|Rx remote|Rx General|Local link integrity|Effective|Symbol) Errors|Link recovery (?:successful|failed) events): *(\d+)$/i

function sectionsOf(text: string) {
  const sections: { title: NonNullable<ReturnType<typeof gpuTitle>>; lines: string[] }[] = []
  for (const line of linesOf(text)) {
    const title = gpuTitle(line)
    if (title) sections.push({ title, lines: [] })
    else sections.at(-1)?.lines.push(line)
  }
  return sections
}

const numbersIn = (lines: string[], pattern: RegExp) =>
  lines.flatMap((line) => pattern.exec(line)?.[1] ?? []).map(Number)

/** Reads `nvidia-smi nvlink -s`. A GPU with no NVLink has neither active nor inactive links. */
export function readNvlinkStatus(text: string): NvlinkReading[] {
  return sectionsOf(text).map(({ title, lines }) => {
    const activeGBps = numbersIn(lines, /^\s*Link \d+: *(\d+(?:\.\d+)?) GB\/s/i)
    const inactive = numbersIn(lines, /^\s*Link (\d+): *<?inactive/i)
    const anyDown = inactive.length > 0 || lines.some((line) => /all links are inactive/i.test(line))
    return { ...title, activeGBps, inactive, allInactive: anyDown && activeGBps.length === 0 }
  })
}

/** Reads `nvidia-smi nvlink -e`. A GPU that lists no counter is left out, since its count is unknown. */
export function readNvlinkErrors(text: string): NvlinkErrors[] {
  return sectionsOf(text).flatMap(({ title: { index, uuid }, lines }) => {
    const counts = numbersIn(lines, ERROR_COUNTER)
    return counts.length > 0 ? { index, uuid, errors: counts.reduce((sum, count) => sum + count) } : []
  })
}
