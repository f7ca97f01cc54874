// The current cluster's open incidents, asked for once for the rail, the attention list, the inspector and the palette.
import { create } from 'zustand'
import type { IncidentSummary } from '../../../core/incidents/api.ts'
import { call } from '../../ui/engine.ts'
import { showError } from '../../ui/notices.ts'
import { currentCluster, refreshFleet, useFleet } from '../fleet/store.ts'

type Open = { incidents: IncidentSummary[]; more: boolean }

const NONE: Open = { incidents: [], more: false }

export const useOpenIncidents = create<Open>(() => NONE)

let asked = 0

async function load(clusterId: string): Promise<void> {
  const mine = ++asked
  const wanted = () => mine === asked && currentCluster(useFleet.getState())?.id === clusterId
  try {
    const open = await call('incidents.list', { clusterId, search: '', status: 'open' })
    if (wanted()) useOpenIncidents.setState(open)
  } catch (error) {
    // The cluster may just have been removed, which is no error.
    await refreshFleet()
    if (wanted()) showError(error)
  }
}

useFleet.subscribe((fleet, before) => {
  const [cluster, earlier] = [currentCluster(fleet), currentCluster(before)]
  const switched = cluster?.id !== earlier?.id
  if (switched) useOpenIncidents.setState(NONE)
  if (cluster && (switched || cluster.revision !== earlier?.revision)) load(cluster.id)
})
