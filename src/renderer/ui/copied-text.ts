import type { Finding } from '../../core/health/finding.ts'
import type { Gpu } from '../../core/health/readings.ts'
import { utcTime } from './format.ts'
import { STATE_WORDS } from './states.ts'

/** Marks text from the practice cluster, so that it cannot pass for evidence. The mark is a comment in sudoers too. */
export const marked = (text: string, simulated: boolean): string =>
  simulated ? `# From Warroom's practice cluster: simulated, not a real node.\n${text}` : text

export const gpuName = (gpu: Pick<Gpu, 'index'>): string => `GPU ${gpu.index ?? '?'}`

type Identity = Pick<Gpu, 'index' | 'model' | 'serial' | 'uuid' | 'pciBusId'>

function identity(gpu: Identity): string {
  const known = [
    gpu.model,
    gpu.serial && `serial ${gpu.serial}`,
    gpu.uuid && `UUID ${gpu.uuid}`,
    gpu.pciBusId && `PCI ${gpu.pciBusId}`,
  ]
  return `${gpuName(gpu)}: ${known.filter(Boolean).join(', ') || 'identity not known'}`
}

/** When a finding began if the evidence says so, and otherwise when Warroom first saw it. */
export function whenText(finding: Finding & { since?: number }): string | null {
  if (finding.occurredAt !== undefined) return `Occurred ${utcTime(finding.occurredAt)}`
  return finding.since === undefined ? null : `First seen ${utcTime(finding.since)}`
}

/** A finding as it would be pasted into a chat or a provider's ticket. */
export function findingText(finding: Finding & { since?: number }, where: string, gpus: Identity[]): string {
  return [
    where,
    `${STATE_WORDS[finding.severity]}: ${finding.summary}`,
    whenText(finding),
    ...gpus.map(identity),
    finding.evidence && `Evidence:\n${finding.evidence}`,
    finding.action && `Recommended: ${finding.action}`,
  ]
    .filter(Boolean)
    .join('\n')
}
