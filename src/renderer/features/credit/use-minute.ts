import type { ClusterView } from '../../../core/fleet/views.ts'
import { useClock } from '../../ui/clock.ts'

/** A revision that also changes each minute, because an outage that lasts grows with no new record. */
export const useMinuteRevision = ({ revision }: ClusterView): string =>
  `${revision} ${useClock(({ now }) => Math.floor(now / 60_000))}`
