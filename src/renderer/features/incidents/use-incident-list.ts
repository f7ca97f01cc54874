import { useState } from 'react'
import type { Request } from '../../../core/api.ts'
import type { ClusterView } from '../../../core/fleet/views.ts'
import { useQuery } from '../../ui/use-query.ts'

export const MAX_SEARCH_CHARS = 500

/** The last list stays in view while a search is typed, so that it does not blink. `fresh` says that it is the answer. */
export function useIncidentList(cluster: ClusterView, search: string, status: Request<'incidents.list'>['status']) {
  const request = { clusterId: cluster.id, search: search.trim().slice(0, MAX_SEARCH_CHARS), status }
  const { data, error } = useQuery('incidents.list', request, cluster.revision)
  const [last, setLast] = useState(data)
  if (data && data !== last) setLast(data)
  return { list: error ? undefined : last, fresh: data !== undefined, error }
}
