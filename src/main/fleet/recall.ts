import { findingKey } from '../../core/health/finding.ts'
import type { Database } from '../store/database.ts'
import { openObservations } from '../store/fleet-queries.ts'
import { recallNode } from '../store/node-memory.ts'
import type { MonitorOptions } from './monitor.ts'

/** Lets a monitor go on from what earlier runs stored: a node's GPUs, its boot, and the age of its faults. */
export const recallFrom =
  (db: Database, clusterId: string): MonitorOptions['recall'] =>
  (node) => ({
    memory: recallNode(db, clusterId, node),
    firstSeen: new Map(openObservations(db, clusterId, node).map((open) => [findingKey(open), open.since])),
  })
