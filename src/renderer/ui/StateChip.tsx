import { Check, FlaskConical, Info, TriangleAlert, Unplug, X } from 'lucide-react'
import type { NodeState, Severity } from '../../core/health/finding.ts'
import { STATE_WORDS } from './states.ts'

type State = NodeState | Severity

const ICONS = { healthy: Check, info: Info, warning: TriangleAlert, critical: X, unreachable: Unplug }

export function StateIcon({ state, size = 12 }: { state: State; size?: number }) {
  if (state === 'unknown') return <span className="hatch-icon" />
  const Icon = ICONS[state]
  return (
    <Icon size={size} strokeWidth={state === 'critical' ? 3.5 : 2.5} className={state === 'healthy' ? 'tick' : ''} />
  )
}

export function StateChip({ state, children }: { state: State; children?: string }) {
  return (
    <span className={`chip ${state}`}>
      <StateIcon state={state} />
      {children ?? STATE_WORDS[state]}
    </span>
  )
}

export function SimulatedChip() {
  return (
    <span className="chip simulated">
      <FlaskConical size={12} />
      simulated
    </span>
  )
}
