import type { Finding } from '../finding.ts'
import type { GpuReading } from '../readings.ts'
import { gpuName } from '../slots.ts'
import { type Check, justBooted } from './check.ts'

const ACTION =
  'CUDA jobs cannot start. Drain the node and run sudo systemctl restart nvidia-fabricmanager, whose version must match the driver. If that fails, reboot; in a virtual machine, the provider may run it on the host.'

function unregistered({ fabricState, fabricStatus }: GpuReading): boolean {
  if (fabricState === null) return false
  // The status means something only once registration has ended.
  if (/^completed$/i.test(fabricState)) return fabricStatus !== null && !/success/i.test(fabricStatus)
  return /progress|not started/i.test(fabricState)
}

export const fabric: Check = {
  run(input) {
    const { slots, facts } = input
    const out = slots.filter((slot) => slot.reading && unregistered(slot.reading))
    const stopped = facts.fabricManager === 'failed' || facts.fabricManager === 'inactive'
    if (out.length === 0 && !stopped) return []
    const starting = justBooted(input) && facts.fabricManager !== 'failed'
    const finding: Finding = {
      check: 'fabric',
      device: '',
      gpus: out.map((slot) => slot.id),
      severity: starting ? 'info' : 'critical',
      summary: stopped
        ? 'The NVLink fabric manager is not running'
        : `${out.length} of ${slots.length} GPUs have not joined the NVLink fabric`,
      label: 'Fabric',
      settling: starting,
      action: starting ? 'Wait before starting a job. The fabric takes some minutes to come up after a boot.' : ACTION,
      evidence: [
        ...(stopped ? [`nvidia-fabricmanager: ${facts.fabricManager}`] : []),
        ...out.map(
          (slot) =>
            `${gpuName(slot)}: state ${slot.reading?.fabricState}, status ${slot.reading?.fabricStatus ?? 'N/A'}`,
        ),
      ].join('\n'),
    }
    return [finding]
  },
}
