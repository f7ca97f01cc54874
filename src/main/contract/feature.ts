import type { contractRequests } from '../../core/contract/api.ts'
import type { Feature } from '../desk.ts'

export const contractFeature: Feature<typeof contractRequests> = () => ({ handlers: {} })
