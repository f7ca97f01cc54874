// Contracts and tickets for this feature's tests.
import type { Contract } from '../contract/contract.ts'
import { readContract } from '../contract/read.ts'
import { entry } from './events.ts'
import { viewOfTicket } from './view.ts'

export const contractText = (clauses: string): string =>
  `provider: Example Cloud\ncurrency: USD\ntimeZone: UTC\nnodes: 64\npricePerNodeHour: 20\n${clauses}`

export const contractWith = (clauses: string): Contract => readContract(contractText(clauses))

/** Such as "05 09:30", in UTC in January 2026. The 5th is a Monday. */
export const jan = (dayAndTime: string): number => Date.parse(`2026-01-${dayAndTime.replace(' ', 'T')}Z`)

export const HUMAN = { kind: 'reply', from: 'provider', channel: 'portal' }

type Happened = [at: string, what: object]

export function ticketUnder(contract: Contract, severity: string, filed: string, log: Happened[], now: string) {
  const entries = log.map(([at, what], place) => ({
    ...entry.parse(what),
    id: `e${place}`,
    at: jan(at),
    author: 'ana',
  }))
  const ids = { id: 'TKT-1', clusterId: 'atlas', incidentId: 'INC-1' }
  const filing = { number: 'SUP-1', link: null, severity, text: '' }
  const ticket = { ...ids, at: jan(filed), until: null, filing, entries, timeline: [], conflicts: [], heads: {} }
  return viewOfTicket(ticket, [{ id: 'v1', number: 1, effectiveFrom: 0, text: '', contract }], jan(now))
}
