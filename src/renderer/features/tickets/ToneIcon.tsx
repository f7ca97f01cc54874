import { Check, CircleX, Clock3, Moon, Pause, TriangleAlert } from 'lucide-react'
import { toneOf } from '../../../core/tickets/clock-words.ts'
import type { Clock } from '../../../core/tickets/clocks.ts'

const BY_STATE = {
  running: Clock3,
  closed: Moon,
  paused: Pause,
  stopped: Pause,
  met: Check,
  overdue: CircleX,
  missed: CircleX,
}

export function ToneIcon({ clock, now }: { clock: Clock; now: number }) {
  const Icon = toneOf(clock, now) === 'warning' ? TriangleAlert : BY_STATE[clock.state]
  return <Icon size={12} className={clock.state === 'met' ? 'tick' : undefined} />
}
