import type { ticketRequests } from '../../core/tickets/api.ts'
import type { Feature } from '../desk.ts'

export const ticketFeature: Feature<typeof ticketRequests> = () => ({ handlers: {} })
