import type { Replies, Request, RequestName } from '../../../core/api.ts'
import type { IncidentEdit } from '../../../core/incidents/events.ts'
import { call } from '../../ui/engine.ts'
import { showError } from '../../ui/notices.ts'
import { currentNodes, refreshFleet, useFleet } from '../fleet/store.ts'
import { incidentsOn, stillFaulty } from './condition.ts'
import { openTicketWarnings } from './open-tickets.ts'
import { ask, type ShownIncident, showIncident, useIncidents } from './store.ts'

export type Target = { clusterId: string; incidentId: string }

/** Makes a change, and fetches the cluster's revision so that it shows at once. */
export async function change<Name extends RequestName>(name: Name, request: Request<Name>): Promise<Replies[Name]> {
  const reply = await call(name, request)
  // The change is on disk by now, so a failure here must not invite a second try.
  await refreshFleet().catch(showError)
  return reply
}

export const edit = (target: Target, edit: IncidentEdit) => change('incidents.edit', { ...target, edit })

// The rest run from buttons and the palette, with no form to show an error in.

let opening = false

/** Goes to the node's open incident, or opens one. With no node it always opens one. */
export function openIncident(clusterId: string, node?: string): void {
  async function idOf(): Promise<string> {
    const nodes = node ? [node] : []
    const open = node ? await call('incidents.list', { clusterId, search: node.slice(0, 500), status: 'open' }) : null
    const [existing] = incidentsOn(open?.incidents ?? [], nodes)
    return existing?.id ?? (await change('incidents.open', { clusterId, title: '', nodes })).incidentId
  }
  // A double click must not open two.
  if (opening) return
  opening = true
  idOf()
    .then(showIncident, showError)
    .finally(() => {
      opening = false
    })
}

/** What can be done to an incident in one step, from its header or from the palette. */
export function incidentActions(clusterId: string, incident: ShownIncident) {
  const target = { clusterId, incidentId: incident.id }
  const set = (value: IncidentEdit) => void edit(target, value).catch(showError)
  async function resolve(): Promise<void> {
    const needsAsking =
      stillFaulty(incident, currentNodes(useFleet.getState())).length > 0 ||
      openTicketWarnings((await call('tickets.ofIncident', target)).tickets).length > 0
    if (!needsAsking) set({ field: 'status', value: 'resolved' })
    // The dialog is of whichever incident is on screen by now.
    else if (useIncidents.getState().shown?.id === incident.id) ask('resolve')
  }
  return {
    take: () => set({ field: 'owner', value: incident.me }),
    reopen: () => set({ field: 'status', value: 'open' }),
    resolve: () => void resolve().catch(showError),
  }
}
