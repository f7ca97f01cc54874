import type { Aggregate } from '../journal/aggregate.ts'
import { versionRecords } from './version-record.ts'

export const contractAggregates: Aggregate[] = [versionRecords]
