import type { evidenceRequests } from '../../core/evidence/api.ts'
import type { Feature } from '../desk.ts'

export const evidenceFeature: Feature<typeof evidenceRequests> = () => ({ handlers: {} })
