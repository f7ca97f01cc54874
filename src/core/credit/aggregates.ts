import type { Aggregate } from '../journal/aggregate.ts'
import { claims } from './claims.ts'
import { entries } from './entries.ts'
import { invoices } from './invoices.ts'

export const creditAggregates: Aggregate[] = [entries, invoices, claims]
