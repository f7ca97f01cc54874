import type { incidentRequests } from '../../core/incidents/api.ts'
import type { Feature } from '../desk.ts'
import { addNodes, addNote, editIncident, mergeIncidents, openIncident, splitIncident } from './actions.ts'
import { incidentOpener } from './opener.ts'
import { incidentNamed, listIncidents, summaryOf, viewOf } from './queries.ts'

/** A search finds the rest. */
const LISTED = 100

export const incidentFeature: Feature<typeof incidentRequests> = ({ fleet, books, news }) => {
  fleet.follow(({ id: clusterId, books: own }) => {
    const file = incidentOpener(own, clusterId)
    return (nodes, now) => {
      for (const filed of file(nodes, now)) news.emit('trouble', { clusterId, ...filed })
    }
  })
  return {
    handlers: {
      'incidents.list'(listing) {
        const { db } = books(listing.clusterId)
        const found = listIncidents(db, { ...listing, limit: LISTED + 1 })
        return {
          incidents: found.slice(0, LISTED).map((incident) => summaryOf(db, incident)),
          more: found.length > LISTED,
        }
      },
      'incidents.show'({ clusterId, incidentId }) {
        const { db, author } = books(clusterId)
        return { ...viewOf(db, incidentNamed(db, incidentId)), me: author }
      },
      'incidents.open'(opening) {
        const { clusterId, nodes } = opening
        const incidentId = openIncident(books(clusterId), opening)
        for (const node of nodes) news.emit('trouble', { clusterId, incidentId, node })
        return { incidentId }
      },
      'incidents.edit'({ clusterId, incidentId, edit }) {
        editIncident(books(clusterId), incidentId, edit)
        return null
      },
      'incidents.note'({ clusterId, incidentId, ...note }) {
        addNote(books(clusterId), incidentId, note)
        return null
      },
      'incidents.addNodes'({ clusterId, ...asked }) {
        const { incidentId, nodes } = addNodes(books(clusterId), asked.incidentId, asked.nodes)
        for (const node of nodes) news.emit('trouble', { clusterId, incidentId, node })
        return null
      },
      'incidents.merge': ({ clusterId, incidentId, into }) => ({
        incidentId: mergeIncidents(books(clusterId), incidentId, into),
      }),
      'incidents.split': ({ clusterId, incidentId, nodes }) => ({
        incidentId: splitIncident(books(clusterId), incidentId, nodes),
      }),
    },
  }
}
