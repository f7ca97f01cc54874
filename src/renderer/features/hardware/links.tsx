import type { GpuName, LinkedFault, Place } from '../../../core/hardware/api.ts'
import { cardName, keyOf } from '../../../core/hardware/cards.ts'
import { currentCluster, useFleet } from '../fleet/store.ts'
import { showIncident } from '../incidents/store.ts'
import { showGpu } from './store.ts'

export function GpuLink({ gpu }: { gpu: GpuName }) {
  return (
    <button type="button" className="hardware-link mono" onClick={() => showGpu(keyOf(gpu))}>
      {cardName(gpu)}
    </button>
  )
}

/** An incident of another cluster is only named, since it opens in that cluster. */
export function IncidentLink({ fault: { incidentId, clusterId } }: { fault: LinkedFault }) {
  const isHere = useFleet((fleet) => currentCluster(fleet)?.id === clusterId)
  if (incidentId === null) return null
  if (!isHere) return <span className="mono figures">{incidentId}</span>
  function open(): void {
    showGpu(null)
    showIncident(incidentId)
  }
  return (
    <button type="button" className="hardware-link mono figures" onClick={open}>
      {incidentId}
    </button>
  )
}

/** Returns the function that names a node, with its cluster where that is not the one in view. */
export function usePlaceName(): (place: Place) => string {
  const clusters = useFleet((fleet) => fleet.clusters)
  const here = useFleet((fleet) => currentCluster(fleet)?.id)
  return ({ clusterId, node }) =>
    clusterId === here
      ? node
      : `${node} (${clusters.find(({ id }) => id === clusterId)?.settings.name ?? 'a removed cluster'})`
}
