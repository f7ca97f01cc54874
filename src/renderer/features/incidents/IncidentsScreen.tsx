import type { ClusterView } from '../../../core/fleet/views.ts'
import { IncidentList } from './IncidentList.tsx'
import { IncidentPage } from './IncidentPage.tsx'
import { useIncidents } from './store.ts'

export function IncidentsScreen({ cluster }: { cluster: ClusterView }) {
  const openId = useIncidents((view) => view.openId)
  return openId === null ? (
    <IncidentList cluster={cluster} />
  ) : (
    <IncidentPage key={openId} cluster={cluster} id={openId} />
  )
}
