// What the kernel log says of everything but the GPUs.
import { bySeverity, type Finding } from '../finding.ts'
import type { KernelEvent } from '../readings.ts'
import { type Check, type CheckInput, fromLog, loggedAfter } from './check.ts'
import { CABLE } from './ports.ts'

type Meaning = Pick<Finding, 'check' | 'device' | 'severity' | 'summary' | 'label' | 'action'> & {
  /** The line says that the trouble is over. */
  recovered?: boolean
}

const STORAGE = 'If other nodes show the same, the storage is at fault: tell the provider.'

function meaningOf(event: KernelEvent, { slots, limits }: CheckInput): Meaning | null {
  switch (event.kind) {
    case 'oom':
      return {
        check: 'oom',
        device: event.cgroup ? 'job' : '',
        severity: event.cgroup ? 'info' : 'warning',
        summary: `The kernel killed ${event.process} ${event.cgroup ? "at its job's memory limit" : 'for lack of host memory'}`,
        label: 'OOM kill',
        action: 'Check that the job survived, and lower its use of host memory. This is not about GPU memory.',
      }
    case 'aer': {
      if (event.severity === 'corrected') return null
      const onGpu = slots.some((slot) => slot.id === event.pci)
      return {
        check: 'pcie-error',
        device: event.pci,
        severity: event.severity === 'fatal' ? 'critical' : 'warning',
        summary: `A ${event.severity} PCIe error at ${onGpu ? 'the GPU in ' : ''}${event.pci}`,
        label: 'PCIe error',
        action: 'See which device sits at or behind that address (lspci -tv), and send the lines to the provider.',
      }
    }
    case 'nfs':
      return {
        check: 'nfs',
        device: event.server,
        severity: 'warning',
        summary: `NFS server ${event.server} is not responding`,
        label: 'NFS',
        action: STORAGE,
        recovered: event.responding,
      }
    case 'lustre-connection':
      return {
        check: 'lustre-connection',
        device: event.target,
        severity: 'warning',
        summary: `The connection to Lustre target ${event.target} is lost`,
        label: 'Lustre',
        action: STORAGE,
        recovered: event.connected,
      }
    case 'mlx5': {
      // Sound nodes log low slot power and empty cages as they boot.
      const afterBoot = event.problem === 'hot-optic' || (event.sinceBootS ?? 0) > limits.bootGraceS
      return {
        check: 'network-adapter',
        device: event.problem,
        severity: afterBoot ? 'warning' : 'info',
        summary: `A network adapter reported ${{ 'hot-optic': 'a hot optic', 'cable-unplugged': 'an unplugged cable', 'insufficient-power': 'too little slot power' }[event.problem]}`,
        label: 'Adapter',
        action: afterBoot ? CABLE : 'This is usual during a boot. Nothing to do if the ports are up.',
      }
    }
    case 'disk-error':
      return {
        check: 'disk-error',
        device: event.device,
        severity: 'warning',
        summary: `Disk ${event.device} has errors`,
        label: 'Disk error',
        action: 'Copy off what is needed, and ask the provider to replace the disk.',
      }
    case 'lockup':
      return {
        check: 'lockup',
        device: '',
        severity: 'warning',
        summary: 'The kernel reported a stuck CPU or task',
        label: 'Lockup',
        action: 'Read the call trace in the kernel log to see what it was waiting for.',
      }
    default:
      return null
  }
}

export const kernelLog: Check = {
  run(input) {
    const meant = input.memory.boot.kernel.flatMap((event) => {
      const meaning = meaningOf(event, input)
      return meaning ? [{ event, ...meaning }] : []
    })
    return [...Map.groupBy(meant, ({ check, device }) => `${check}:${device}`).values()].flatMap((same) => {
      const open = same
        .slice(same.findLastIndex(({ recovered }) => recovered) + 1)
        .filter(({ event, check, device }) => loggedAfter(input.clearedTo(check, device), event))
      const [worst] = open.toReversed().sort(bySeverity)
      if (!worst) return []
      const { event, recovered, ...finding } = worst
      return [{ ...finding, ...fromLog(open.map((entry) => entry.event)) }]
    })
  },
}
