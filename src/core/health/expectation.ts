import type { ClockOffset } from './facts.ts'

export type Versions = Record<'driver' | 'vbios' | 'kernel', string | null>

/** What a node should have, going by its group. Null or empty means that nothing is known. */
export type Expectation = {
  group: string
  /** How many of the group's nodes have been read, this one included. */
  peers: number
  gpus: number | null
  ports: number | null
  mounts: string[]
  /** Which of the three above a person set. The others were learned. */
  stated: Record<'gpus' | 'ports' | 'mounts', boolean>
  /** The ports that are up on at least half of the group, with their usual rate. */
  portRates: Record<string, number>
  writableMounts: string[]
  versions: Versions
  memoryKiB: number | null
  pcieWidth: number | null
}

export const NO_EXPECTATION: Expectation = {
  group: '',
  peers: 1,
  gpus: null,
  ports: null,
  mounts: [],
  stated: { gpus: false, ports: false, mounts: false },
  portRates: {},
  writableMounts: [],
  versions: { driver: null, vbios: null, kernel: null },
  memoryKiB: null,
  pcieWidth: null,
}

/** With fewer nodes than this, what most of them show is no evidence of what is right. */
export const QUORUM = 3

/** The cluster's own time, so that a laptop with a wrong clock does not blame every node. */
export function clusterClock(offsets: ClockOffset[]): ClockOffset | null {
  if (offsets.length < QUORUM) return null
  const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] ?? 0
  return { low: median(offsets.map(({ low }) => low)), high: median(offsets.map(({ high }) => high)) }
}
