import { plural } from '../../words.ts'
import { gpuModel } from '../gpu-models.ts'
import { eachGpu } from './check.ts'
import { REMEDY } from './remedies.ts'

const SRAM_ERROR_LIMIT = 4
const REMAPPED_ROW_LIMIT = 512
const RETIRED_PAGE_LIMIT = 63

export const ecc = eachGpu((gpu, { limits }) => {
  const base = { check: 'ecc', label: 'ECC' }
  if (gpu.sramThresholdExceeded || (gpu.sramUncorrected ?? 0) > SRAM_ERROR_LIMIT) {
    return {
      ...base,
      severity: 'critical',
      summary: 'has had too many uncorrectable SRAM errors',
      action: REMEDY.replace,
      evidence: `Uncorrectable SRAM ECC errors in its life: ${gpu.sramUncorrected ?? 'not reported'}${gpu.sramThresholdExceeded ? "; NVIDIA's threshold is exceeded" : ''}`,
    }
  }
  if (gpu.eccUncorrected) {
    return {
      ...base,
      severity: 'critical',
      summary: 'has uncorrectable memory errors',
      action: REMEDY.reset,
      evidence: `Uncorrectable ECC errors since the driver loaded: ${gpu.eccUncorrected}`,
    }
  }
  if (gpu.eccCorrected !== null && gpu.eccCorrected >= limits.eccCorrected) {
    return {
      ...base,
      severity: 'warning',
      summary: `has corrected ${plural(gpu.eccCorrected, 'memory error')}`,
      action: 'No data is lost yet. Run dcgmi diag -r 2 when the node is free, and tell the provider.',
      evidence: `Corrected ECC errors since the driver loaded: ${gpu.eccCorrected}`,
    }
  }
  // Workstation cards ship with ECC off.
  if (gpu.eccEnabled === false && gpuModel(gpu.model)) {
    return {
      ...base,
      severity: 'warning',
      summary: 'has ECC off, so memory errors go unseen',
      label: 'ECC off',
      action: 'Run sudo nvidia-smi -e 1, and reboot.',
      evidence: 'ecc.mode.current: Disabled',
    }
  }
  return null
})

export const rowRemapping = eachGpu((gpu) => {
  const base = { check: 'row-remap', label: 'Remap' }
  const worn = (summary: string, evidence: string) =>
    ({ ...base, severity: 'critical', summary, action: REMEDY.replace, evidence }) as const
  if (gpu.remapFailed) return worn('failed to remap a bad memory row', 'remapped_rows.failure: Yes')
  if ((gpu.remappedUncorrectable ?? 0) >= REMAPPED_ROW_LIMIT) {
    return worn('has run out of spare memory rows', `remapped_rows.uncorrectable: ${gpu.remappedUncorrectable}`)
  }
  if ((gpu.retiredPages ?? 0) >= RETIRED_PAGE_LIMIT) {
    return worn('has retired too many memory pages', `Retired pages: ${gpu.retiredPages}`)
  }
  if (!gpu.remapPending && !gpu.retirementPending) return null
  return {
    ...base,
    severity: 'warning',
    summary: `has a bad memory ${gpu.remapPending ? 'row waiting to be remapped' : 'page waiting to be retired'}`,
    action: 'Reset the GPU (sudo nvidia-smi -r) or reboot when the job ends. It is not urgent.',
    evidence: gpu.remapPending ? 'remapped_rows.pending: Yes' : 'retired_pages.pending: Yes',
  }
})
