import type { creditRequests } from '../../core/credit/api.ts'
import type { Feature } from '../desk.ts'

export const creditFeature: Feature<typeof creditRequests> = () => ({ handlers: {} })
