export type Severity = 'info' | 'warning' | 'critical'

export type Finding = {
  check: string
  /** What on the node it is about: a PCI address, a port, a mount point. Empty for the node as a whole. */
  device: string
  severity: Severity
  summary: string
  /** A word or a reading short enough for a tile, such as "Xid 79" or "91 °C". */
  label: string
  action: string
  evidence: string
  /** The slots of the GPUs at fault. */
  gpus?: string[]
  /** When it began, where the evidence says so. */
  occurredAt?: number
  /** The reading is known to flicker, so it counts only when a second look agrees. */
  flickers?: true
  /** It rests on what the node's group has, so it waits until the others have been read. */
  byPeers?: boolean
  /** The node is still coming up. That is no alarm, but it is not ready for a job either. */
  settling?: boolean
  /** The parts that it is made of, where those are not just `gpus`. A mute does not reach to new ones. */
  parts?: string[]
  /** Set on what lasts until a person clears it: how far the evidence goes. Later evidence counts again. */
  clearMark?: number
}

/** What could not be read, and how to allow it. */
export type Unchecked = { check: string; reason: string }

export type NodeState = 'healthy' | 'warning' | 'critical' | 'unreachable' | 'unknown'

export const findingKey = (finding: Pick<Finding, 'check' | 'device'>): string => `${finding.check}:${finding.device}`

export const partsOf = ({ parts, gpus }: Finding): string[] => parts ?? gpus ?? []

const RANK: Record<Severity, number> = { info: 0, warning: 1, critical: 2 }

/** Sorts the worst first. Negative when `a` is worse. */
export const bySeverity = (a: { severity: Severity }, b: { severity: Severity }): number =>
  RANK[b.severity] - RANK[a.severity]
