import type { NodeView } from '../../../core/fleet/views.ts'
import type { NodeState } from '../../../core/health/finding.ts'
import type { IncidentSummary } from '../../../core/incidents/api.ts'
import { figure } from '../../ui/format.ts'
import { isFaulty, isWorking } from '../fleet/tally.ts'

type Members = Pick<IncidentSummary, 'nodes' | 'faulty'>

/** An incident that a person opened has no recorded faults, so what the fleet shows now counts too. */
export function stillFaulty({ nodes, faulty }: Members, fleet: NodeView[]): string[] {
  const names = new Set([...faulty, ...fleet.filter(isFaulty).map(({ name }) => name)])
  return nodes.filter((name) => names.has(name))
}

export type Condition = { state: NodeState; text: string }

/** How an open incident's nodes are now. They count as clear only while every one is seen to work. */
export function conditionOf(incident: Members, fleet: NodeView[]): Condition | null {
  const { nodes } = incident
  if (nodes.length === 0) return null
  const some = (amount: number, words: string) =>
    amount === nodes.length ? words : `${words}: ${figure(amount)} of ${figure(nodes.length)}`
  const faulty = stillFaulty(incident, fleet)
  const seen = new Set(fleet.filter(({ state }) => state !== 'unknown').map(({ name }) => name))
  const words = faulty.some((name) => seen.has(name)) ? 'Still faulty' : 'Faulty when last seen'
  if (faulty.length > 0) return { state: 'critical', text: some(faulty.length, words) }
  const working = new Set(fleet.filter(isWorking).map(({ name }) => name))
  const unseen = nodes.filter((name) => !working.has(name)).length
  return unseen > 0 ? { state: 'unknown', text: some(unseen, 'Not seen') } : { state: 'healthy', text: 'No fault now' }
}

/** The incidents that hold any of the nodes, those in which one is still faulty first. */
export function incidentsOn<Incident extends Members>(incidents: Incident[], names: string[]): Incident[] {
  const wanted = new Set(names)
  const holds = (nodes: string[]) => nodes.some((name) => wanted.has(name))
  return incidents.filter(({ nodes }) => holds(nodes)).sort((a, b) => Number(holds(b.faulty)) - Number(holds(a.faulty)))
}
