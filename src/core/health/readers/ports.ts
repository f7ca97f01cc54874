import type { PortReading } from '../readings.ts'
import { linesOf } from './lines.ts'
import { type PortValues, portReading } from './port-reading.ts'

const DEVICE = /^(?:CA|Infiniband device) '([^']+)'(?: port (\d+) status)?/
const TOOL_ERROR = /^(?:ibpanic|ibwarn|Fatal error):/

const SYSFS_NAMES = new Map([
  ['state', 'state'],
  ['physical state', 'phys_state'],
  ['phys state', 'phys_state'],
  ['rate', 'rate'],
  ['link layer', 'link_layer'],
  ['link_layer', 'link_layer'],
  ['firmware version', 'fw_ver'],
])

export const isIbstatLine = (line: string): boolean => DEVICE.test(line.trim()) || TOOL_ERROR.test(line.trim())

type Adapter = { device: string; shared: PortValues; ports: Map<number, PortValues> }

/** Reads `ibstat` and `ibstatus`. */
export function readIbstat(text: string): { ports: PortReading[]; errors: string[] } {
  const lines = linesOf(text).map((line) => line.trim())
  const adapters: Adapter[] = []
  let values: PortValues = new Map()
  for (const line of lines) {
    const [, device, portOfDevice] = DEVICE.exec(line) ?? []
    if (device) {
      values = new Map()
      adapters.push({ device, shared: values, ports: new Map() })
    }
    const port = portOfDevice ?? /^Port (\d+):/.exec(line)?.[1]
    if (port) {
      values = new Map(adapters.at(-1)?.shared)
      adapters.at(-1)?.ports.set(Number(port), values)
    }
    const colon = line.indexOf(':')
    const name = SYSFS_NAMES.get(line.slice(0, colon).toLowerCase())
    if (name) values.set(name, line.slice(colon + 1).trim())
  }

  const errors = lines.filter((line) => TOOL_ERROR.test(line))
  const ports = adapters.flatMap(({ device, ports }) => {
    const read = [...ports].flatMap(([port, values]) => portReading(device, port, values) ?? [])
    if (read.length < Math.max(1, ports.size)) errors.push(`The output is cut short in ${device}.`)
    return read
  })
  return { ports, errors }
}
