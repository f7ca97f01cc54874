import { gpuModel } from '../gpu-models.ts'
import { eachGpu } from './check.ts'

/** Cloud hosts often give a PCIe card eight lanes by design, but never fewer. */
const NARROWEST_BY_DESIGN = 8

// The generation is not judged: it drops at idle, and some hosts are a generation behind by design.
export const pcie = eachGpu(
  ({ model, pcieWidth, pcieWidthMax, utilizationPct, mig, processes }, { slots, expected }) => {
    if (pcieWidth === null || pcieWidthMax === null || pcieWidth >= pcieWidthMax) return null
    const base = {
      check: 'pcie',
      label: `PCIe x${pcieWidth}`,
      summary: `has a PCIe link of x${pcieWidth}, not x${pcieWidthMax}`,
      evidence: `pcie.link.width.current: ${pcieWidth}\npcie.link.width.max: ${pcieWidthMax}\nutilization.gpu: ${utilizationPct ?? 'not reported'}`,
    }
    const widest = Math.max(expected.pcieWidth ?? 0, ...slots.map(({ reading }) => reading?.pcieWidth ?? 0))
    if (!gpuModel(model)?.nvlinks && pcieWidth >= Math.max(widest, NARROWEST_BY_DESIGN)) {
      return {
        ...base,
        severity: 'info',
        action: 'No GPU like it has a wider link, so the host may be built this way.',
      }
    }
    // MIG hides utilisation, so there a process is the sign of work.
    const idle = mig ? processes === 0 : utilizationPct === 0
    if (idle) return { ...base, severity: 'info', action: 'An idle GPU may narrow its link. Look again under load.' }
    return {
      ...base,
      severity: 'warning',
      action:
        'Copies to and from this GPU are slow. Reboot when the job ends; if it stays, ask the provider to reseat it.',
      flickers: true,
    }
  },
)
