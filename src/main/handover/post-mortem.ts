import { captures } from '../../core/evidence/capture.ts'
import { clusters } from '../../core/fleet/cluster-record.ts'
import { faultId, faults } from '../../core/fleet/faults.ts'
import { postMortemMarkdown } from '../../core/handover/post-mortem.ts'
import { costsOf } from '../credit/month.ts'
import { incidentNamed, viewOf } from '../incidents/queries.ts'
import type { Books } from '../store/books.ts'
import { readDoc, readDocs } from '../store/documents.ts'
import { ticketsOf } from '../tickets/queries.ts'

export function postMortemOf({ db, author, simulated }: Books, typedId: string, now: number): string {
  const incident = viewOf(db, incidentNamed(db, typedId))
  const { clusterId, ids: incidentIds } = incident
  const ids = clusterId === null ? [] : incident.faults.map((fault) => faultId({ ...fault, clusterId }))
  return postMortemMarkdown({
    clusterName: clusterId === null ? null : (readDoc(db, clusters, clusterId)?.settings.name ?? null),
    simulated,
    author,
    now,
    incident,
    faults: readDocs(db, faults, { ids }),
    costs: clusterId === null ? [] : costsOf(db, clusterId, incident, now),
    tickets: ticketsOf(db, { incidentIds }, now),
    captures: readDocs(db, captures, { incidentIds }),
  })
}
