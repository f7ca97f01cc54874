import type { Aggregate } from '../journal/aggregate.ts'
import { tickets } from './ticket.ts'

export const ticketAggregates: Aggregate[] = [tickets]
