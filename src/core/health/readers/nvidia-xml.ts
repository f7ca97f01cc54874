import { XMLParser } from 'fast-xml-parser'
import { InputError, messageOf } from '../../input-error.ts'
import type { GpuReport } from '../readings.ts'
import { linesOf } from './lines.ts'
import { logReport, type PathValues } from './nvidia-log.ts'

const OPEN = '<nvidia_smi_log>'
const CLOSE = '</nvidia_smi_log>'

const parser = new XMLParser({
  processEntities: false,
  parseTagValue: false,
  isArray: (tag) => tag === 'gpu' || tag === 'process_info',
  // Nine tenths of the text, and of no use here.
  stopNodes: ['*.supported_clocks'],
})

const childrenOf = (element: unknown): Record<string, unknown> =>
  typeof element === 'object' && element !== null ? { ...element } : {}

function valuesIn(element: unknown, parent = ''): PathValues {
  return Object.entries(childrenOf(element)).flatMap(([tag, child]): PathValues => {
    if (Array.isArray(child)) return []
    return typeof child === 'string' ? [[parent + tag, child]] : valuesIn(child, `${parent}${tag}/`)
  })
}

function processCount(processes: unknown): number | null {
  const list = childrenOf(processes).process_info
  if (Array.isArray(list)) return list.length
  return processes === '' || processes === 'None' ? 0 : null
}

function parseLog(xml: string): Record<string, unknown> {
  try {
    return childrenOf(childrenOf(parser.parse(xml, true)).nvidia_smi_log)
  } catch (error) {
    throw new InputError(`The XML is damaged: ${messageOf(error)}`)
  }
}

export const isNvidiaXml = (text: string): boolean => text.includes(OPEN)

/** Reads `nvidia-smi -q -x`. Of a log taken in a loop, it reads the last whole report. */
export function readNvidiaXml(text: string): GpuReport {
  const lines = linesOf(text)
  const xml = lines.join('\n')
  const end = xml.lastIndexOf(CLOSE)
  if (end < 0) throw new InputError(`The XML is cut short: it ends before ${CLOSE}. Save nvidia-smi -q -x again.`)
  const log = parseLog(xml.slice(xml.lastIndexOf(OPEN, end), end + CLOSE.length))
  const gpus: unknown[] = Array.isArray(log.gpu) ? log.gpu : []
  return logReport(lines, {
    node: valuesIn(log),
    gpus: gpus.map((gpu) => ({ values: valuesIn(gpu), processes: processCount(childrenOf(gpu).processes) })),
  })
}
