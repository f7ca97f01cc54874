import type { Aggregate } from '../journal/aggregate.ts'
import { captures } from './capture.ts'

export const evidenceAggregates: Aggregate[] = [captures]
