import { firstLine } from '../../words.ts'
import type { Finding } from '../finding.ts'
import { type Check, type CheckInput, eachGpu, fromLog } from './check.ts'
import { gpusWanted } from './gpu-count.ts'
import { REMEDY } from './remedies.ts'

const MISMATCH = {
  check: 'driver-mismatch',
  device: '',
  summary: 'The NVIDIA driver and its libraries are different versions',
  label: 'Driver',
  action:
    'New jobs cannot use the GPUs. Drain the node and reboot it to load the upgraded driver, then hold the NVIDIA packages so that unattended upgrades leave them alone.',
} as const

function failure(input: CheckInput): Finding[] {
  const { facts, memory } = input
  const logged = memory.boot.kernel.filter((event) => event.kind === 'driver-mismatch')
  // The tool's own answer is the better witness: one container with old libraries also writes these lines.
  if (!facts.gpu)
    return logged.length > 0 ? [{ ...MISMATCH, severity: 'warning', evidence: fromLog(logged).evidence }] : []
  if (!facts.gpu.failure) return []
  const { kind, text: evidence } = facts.gpu.failure
  const base = { check: 'driver', device: '', severity: 'critical', label: 'Driver', evidence } as const
  if (kind === 'driver-mismatch') return [{ ...MISMATCH, severity: 'critical', evidence }]
  if (kind === 'other') {
    return [{ ...base, summary: `The GPUs cannot be read: ${firstLine(evidence)}`, action: REMEDY.reboot }]
  }
  // A login node often has the same image as the others, tools included, and no GPU to drive.
  const hasGpus = gpusWanted(input) > 0 || facts.tools?.accelerators !== 0
  if (kind === 'driver-not-loaded' && hasGpus) {
    const action = 'Load the driver (sudo modprobe nvidia, or amdgpu). After a kernel upgrade, rebuild it and reboot.'
    return [{ ...base, summary: 'The GPU driver is not loaded', action }]
  }
  if (kind === 'no-devices' && hasGpus && gpusWanted(input) === 0) {
    return [{ ...base, summary: 'The driver finds no GPU', action: REMEDY.reboot }]
  }
  return []
}

const TOOL_WARNING = /^WARNING:\s*/i

/** The tool's own warnings, and the readers' notes that a listing was cut short. */
const warnings = ({ facts }: CheckInput): Finding[] =>
  [...new Set(facts.gpu?.warnings)].slice(0, 16).map((line, at) => {
    const base = { device: String(at), summary: firstLine(line.replace(TOOL_WARNING, '')), evidence: line }
    return TOOL_WARNING.test(line)
      ? {
          ...base,
          check: 'gpu-tool-warning',
          severity: 'warning',
          label: /inforom/i.test(line) ? 'infoROM' : 'Warning',
          action: 'The GPU can usually keep working. Send the line to the provider.',
        }
      : {
          ...base,
          check: 'incomplete-output',
          severity: 'info',
          label: 'Incomplete',
          action: 'Save the whole output, to have every GPU judged.',
        }
  })

export const driver: Check = { run: (input) => [...failure(input), ...warnings(input)] }

export const gpuErrors = eachGpu((gpu) => {
  const base = { check: 'gpu-error', severity: 'critical', label: 'GPU error' } as const
  if (gpu.recoveryAction) {
    return {
      ...base,
      summary: `needs recovery: the driver asks for "${gpu.recoveryAction}"`,
      action: /reboot/i.test(gpu.recoveryAction) ? REMEDY.reboot : REMEDY.reset,
      evidence: `gpu_recovery_action: ${gpu.recoveryAction}`,
    }
  }
  const [first] = gpu.fieldErrors
  if (!first) return null
  const evidence = gpu.fieldErrors.map(({ field, text }) => `${field}: ${text}`).slice(0, 8)
  const grave = gpu.fieldErrors.find(({ text }) => /reset|lost/i.test(text))
  // One unreadable sensor, such as a fan's, leaves the card working.
  if (!grave && gpu.fieldErrors.length === 1) {
    return {
      ...base,
      severity: 'warning',
      summary: `cannot report its ${first.field}`,
      action: 'Watch its temperature, and tell the provider if the reading stays away.',
      evidence: evidence.join('\n'),
      flickers: true,
    }
  }
  return {
    ...base,
    summary: `answers with errors: ${(grave ?? first).text}`,
    action: REMEDY.reset,
    evidence: evidence.join('\n'),
  }
})

export const persistence = eachGpu((gpu, { slots }) =>
  gpu.persistence === false && gpu === slots.find((slot) => slot.reading?.persistence === false)?.reading
    ? {
        check: 'persistence',
        severity: 'info',
        summary: 'has persistence mode off, which makes nvidia-smi and job starts slow',
        label: 'Persistence',
        action: 'Start nvidia-persistenced, or run sudo nvidia-smi -pm 1.',
        evidence: 'persistence_mode: Disabled',
      }
    : null,
)
