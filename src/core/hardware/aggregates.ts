import type { Aggregate } from '../journal/aggregate.ts'
import { inventories } from './inventory.ts'
import { reboots } from './reboots.ts'

export const hardwareAggregates: Aggregate[] = [inventories, reboots]
