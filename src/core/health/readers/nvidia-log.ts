import type { GpuReport } from '../readings.ts'
import { gpuReading } from './gpu-reading.ts'
import { nvidiaReport } from './nvidia-messages.ts'
import { numberValue } from './values.ts'

export type PathValues = [path: string, text: string][]

/** What `-q` prints, as text or as XML: values for the whole node, and a tree of values for each GPU. */
export type NvidiaLog = { node: PathValues; gpus: { values: PathValues; processes: number | null }[] }

export function logReport(lines: string[], { node, gpus }: NvidiaLog, warnings: string[] = []): GpuReport {
  const attached = numberValue(node.find(([path]) => /^attached[_ ]gpus$/.test(path))?.[1]) ?? gpus.length
  const whole = gpus.length >= attached
  const driver = node.filter(([path]) => /^(?:driver|kmd)[_ ]version$/.test(path))
  // The log gives no index, and the minor number is another thing. Only a whole list shows it, by position.
  const readings = gpus.map(({ values, processes }, position) => ({
    ...gpuReading([...driver, ...values]),
    index: whole ? position : null,
    processes,
  }))
  const partial = `The output has ${gpus.length} of the node's ${attached} GPUs: it was cut short, or taken with -i.`
  return nvidiaReport(lines, gpus.length > 0 ? readings : null, whole ? warnings : [partial])
}
