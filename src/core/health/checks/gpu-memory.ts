import { gpuModel, shortModel } from '../gpu-models.ts'
import type { Gpu } from '../readings.ts'
import { eachGpu } from './check.ts'

/** Drivers differ by up to 2% in what they report for the same card. */
const SIZE_TOLERANCE = 0.97

const mib = (value: number) => `${value.toLocaleString('en')} MiB`

/** A busy GPU has an owner, even where a container hides the process. */
export const mayHoldMemory = (gpu: Gpu, limitMiB: number): boolean =>
  !gpu.utilizationPct && (gpu.memoryUsedMiB ?? 0) > limitMiB

export const memoryHeld = eachGpu((gpu, { limits }) => {
  if (gpu.processes !== 0 || gpu.memoryUsedMiB === null || !mayHoldMemory(gpu, limits.memoryHeldMiB)) return null
  return {
    check: 'memory-held',
    severity: 'warning',
    summary: `holds ${mib(gpu.memoryUsedMiB)} with no process`,
    label: 'Memory held',
    action: 'The next job may run out of memory. End the holder (sudo fuser -v /dev/nvidia*), or reset the GPU.',
    evidence: `memory.used: ${mib(gpu.memoryUsedMiB)}, and no process is listed`,
    // Memory and processes are read by two calls, and a job may end between them.
    flickers: true,
  }
})

export const memorySize = eachGpu(({ model, memoryTotalMiB }) => {
  const full = gpuModel(model)?.memoryMiB
  if (!model || !full || memoryTotalMiB === null || memoryTotalMiB >= full * SIZE_TOLERANCE) return null
  return {
    check: 'memory-size',
    severity: 'warning',
    summary: `has ${mib(memoryTotalMiB)} of memory, where the ${shortModel(model)} should have ${mib(full)}`,
    label: 'Less memory',
    action: 'Jobs sized for the full card will fail. Ask the provider whether it is a vGPU or a faulty card.',
    evidence: `memory.total: ${mib(memoryTotalMiB)}`,
  }
})
