import type { IncidentSummary } from '../../../core/incidents/api.ts'
import { useClock } from '../../ui/clock.ts'
import { lengthText } from './times.ts'

export function Lasted({ incident: { at, until } }: { incident: Pick<IncidentSummary, 'at' | 'until'> }) {
  return useClock(({ now }) => lengthText((until ?? now) - at))
}
