import { clusterSettings, namesIn } from '../../core/fleet/cluster.ts'
import { fallOffTheBus, log, type Machine, newMachine, setFields } from './machine.ts'

const NODES_PER_SWITCH = 8
const pad = (number: number, width: number) => String(number).padStart(width, '0')

export const PRACTICE_SETTINGS = clusterSettings.parse({
  name: 'Practice',
  hosts: 'gpu-[001-064]',
  spares: 'gpu-[024,048,064]',
  switches: Array.from({ length: 8 }, (_, at) => ({
    name: `leaf-${pad(at + 1, 2)}`,
    hosts: `gpu-[${pad(at * NODES_PER_SWITCH + 1, 3)}-${pad((at + 1) * NODES_PER_SWITCH, 3)}]`,
  })),
})

const FAULTS: Record<string, (machine: Machine, fallAfterMs: number) => void> = {
  'gpu-011': (machine) => {
    machine.logRestricted = true
  },
  'gpu-017': (machine, fallAfterMs) => {
    setTimeout(() => fallOffTheBus(machine, 3), fallAfterMs)
  },
  'gpu-029': (machine) => {
    machine.ports = machine.ports.map((port, at) => ({ ...port, up: at !== 4 }))
  },
  'gpu-036': (machine) => {
    setFields(machine, 6, { 'temperature.gpu': '89', 'clocks_throttle_reasons.active': '0x0000000000000020' })
  },
  'gpu-042': (machine) => {
    machine.busy = false
    setFields(machine, 1, { 'ecc.errors.uncorrected.volatile.total': '2' })
  },
  'gpu-055': (machine) => {
    machine.gpuStuckSince = Date.now() - 14 * 60_000
  },
  'gpu-060': (machine) => {
    log(
      machine,
      `NVRM: Xid (PCI:${machine.gpus[0]?.pci}): 13, pid=41007, name=python3, Graphics Exception: ESR 0x404490=0x80000001`,
    )
  },
}

/** The practice cluster. One GPU fails after `fallAfterMs`, so that a person can watch it happen. */
export function practiceMachines(fallAfterMs: number): Machine[] {
  const spares = namesIn(PRACTICE_SETTINGS.spares)
  return namesIn(PRACTICE_SETTINGS.hosts).map((name) => {
    const machine = { ...newMachine(name), busy: !spares.includes(name) }
    FAULTS[name]?.(machine, fallAfterMs)
    return machine
  })
}
