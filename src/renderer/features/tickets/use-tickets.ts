import type { ClusterView } from '../../../core/fleet/views.ts'
import type { IncidentView } from '../../../core/incidents/api.ts'
import { useClock } from '../../ui/clock.ts'
import { useQuery } from '../../ui/use-query.ts'
import { useTickets } from './store.ts'

const BEAT_MS = 5000

export type IncidentProps = { cluster: ClusterView; incident: IncidentView }

/** Clocks move with no record changing, so `revision` also changes every few seconds. */
export function useBeat(cluster: ClusterView): { now: number; revision: string } {
  const beat = useClock(({ now }) => Math.floor(now / BEAT_MS))
  return { now: Date.now(), revision: `${cluster.revision} ${beat}` }
}

/** `ticket` is the one chosen, or else the newest that is not closed. */
export function useIncidentTickets({ cluster, incident }: IncidentProps) {
  const { now, revision } = useBeat(cluster)
  const { data, error } = useQuery('tickets.ofIncident', { clusterId: cluster.id, incidentId: incident.id }, revision)
  const chosen = useTickets((store) => store.chosen[incident.id])
  const all = data?.tickets ?? []
  const ticket = all.find(({ id }) => id === chosen) ?? all.findLast(({ status }) => status !== 'closed') ?? all.at(-1)
  return { data, error, ticket, now }
}
