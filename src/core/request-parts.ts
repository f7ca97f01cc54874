import { z } from 'zod'

export const id = z.string().min(1).max(4200)
export const ofCluster = z.object({ clusterId: id })
export const ofIncident = ofCluster.extend({ incidentId: id })

/** Milliseconds since 1970, within the years that ISO 8601 writes with four digits. */
export const instant = z.int().min(0).max(Date.UTC(9999, 0))
