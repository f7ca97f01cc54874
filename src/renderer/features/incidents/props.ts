import type { ClusterView } from '../../../core/fleet/views.ts'
import type { ShownIncident } from './store.ts'

export type IncidentProps = { cluster: ClusterView; incident: ShownIncident }

export const targetOf = ({ cluster, incident }: IncidentProps) => ({ clusterId: cluster.id, incidentId: incident.id })
