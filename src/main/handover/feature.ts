import type { handoverRequests } from '../../core/handover/api.ts'
import type { Feature } from '../desk.ts'

export const handoverFeature: Feature<typeof handoverRequests> = () => ({ handlers: {} })
