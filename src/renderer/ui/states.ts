import type { NodeState, Severity } from '../../core/health/finding.ts'

export const STATE_WORDS: Record<NodeState | Severity, string> = {
  healthy: 'Healthy',
  info: 'Note',
  warning: 'Warning',
  critical: 'Fault',
  unreachable: 'Unreachable',
  unknown: 'Unknown',
}
