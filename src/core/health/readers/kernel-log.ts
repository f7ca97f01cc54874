import { pciAddress } from '../pci.ts'
import type { KernelEvent, KernelMessage } from '../readings.ts'
import { RULES, withPci } from './kernel-messages.ts'
import { kernelTime } from './kernel-time.ts'
import { linesOf } from './lines.ts'

// Two messages span lines: the serial follows the UUID, and a GPU that is lost at load time is named two lines early.
const SERIAL = 'NVRM: GPU Board Serial Number:'
const NAMED_GPU = 'NVRM: The NVIDIA GPU '
const SERIAL_PATTERN = new RegExp(`${SERIAL} (\\d{5,})`)
const NAMED_GPU_PATTERN = withPci(new RegExp(`${NAMED_GPU}<pci>`))

/** A POSIX ERE of literal alternatives, with which a node drops the lines that no check needs. */
export const KERNEL_LINE_PATTERN: string = [
  ...new Set([...RULES.flatMap((rule) => rule.fragments), SERIAL, NAMED_GPU]),
].join('|')

function messageIn(line: string): KernelMessage | null {
  for (const { pattern, read } of RULES) {
    const match = pattern.exec(line)
    if (match) return read(match.groups ?? {})
  }
  return null
}

/** The kernel announces a kill with `oom-kill:`, and then reports the same kill again. */
function announces(earlier: KernelEvent | undefined, line: string): boolean {
  const pid = /Killed process (\d+)/.exec(line)?.[1]
  return earlier?.kind === 'oom' && earlier.line.includes(`,pid=${pid},`)
}

/** The events in dmesg, /dev/kmsg, journalctl or syslog text, in the order of their lines. */
export function readKernelLog(text: string): KernelEvent[] {
  const events: KernelEvent[] = []
  let identity: Extract<KernelMessage, { kind: 'gpu-identity' }> | null = null
  let named: { line: string; pci: string | null } | null = null
  const add = (line: string, message: KernelMessage) => events.push({ line, ...kernelTime(line), ...message })

  for (const line of linesOf(text)) {
    const message = messageIn(line)
    if (message?.kind === 'off-bus' && message.pci === null && named) {
      add(`${named.line}\n${line}`, { kind: 'off-bus', pci: named.pci })
      named = null
    } else if (message) {
      if (message.kind === 'oom' && announces(events.at(-1), line)) events.pop()
      if (message.kind === 'gpu-identity' && message.uuid) identity = message
      add(line, message)
    } else if (line.includes(NAMED_GPU)) {
      named = { line, pci: pciAddress(NAMED_GPU_PATTERN.exec(line)?.groups?.pci ?? null) }
    } else if (identity && line.includes(SERIAL)) {
      const serial = SERIAL_PATTERN.exec(line)?.[1]
      if (serial) add(line, { ...identity, serial })
      identity = null
    }
  }
  return events
}
