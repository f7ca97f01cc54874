import type { ClusterSettings } from '../../../core/fleet/cluster.ts'
import type { NodeFacts, Stuck } from '../../../core/health/facts.ts'
import type { NodeMemory } from '../../../core/health/memory.ts'
import type { Thresholds } from '../../../core/health/thresholds.ts'
import type { Reply } from '../frames.ts'

/** The cluster's settings as they stand now. */
export type ProbeConfig = Pick<ClusterSettings, 'intervalS' | 'sudo'> & {
  limits: Thresholds
  /** How many GPUs a person has said that the node has. */
  statedGpus: number | null
}

/** A node as probes see it. They write their readings into `facts` and `memory`. */
export type ProbedNode = {
  facts: NodeFacts
  memory: NodeMemory
  user: string
  config(): ProbeConfig
  /** Shows what has been read so far, ahead of the task's end. */
  publish(): void
}

/** Runs one line of POSIX shell under the task's lock. Standard error comes mixed into the output. */
export type Call = (script: string) => Promise<Reply>

/** Work that can hang. It is not started again until it has ended. */
export type Task = Pick<Stuck, 'kind' | 'subject'> & {
  lock: string
  hangS: number
  run(call: Call): Promise<void>
}

/** Given a node on a new connection, returns what lists its tasks for each round. */
export type Probe = (node: ProbedNode) => () => Task[]

/** The deadline for work that has no threshold of its own. */
export const HANG_S = 30

/** For readings that are costly and change slowly: true at first, and then once a minute. */
export function onceAMinute(): () => boolean {
  let last = Number.NEGATIVE_INFINITY
  return () => {
    if (performance.now() - last < 60_000) return false
    last = performance.now()
    return true
  }
}
