import type { reportRequests } from '../../core/report/api.ts'
import type { Feature } from '../desk.ts'

export const reportFeature: Feature<typeof reportRequests> = () => ({ handlers: {} })
