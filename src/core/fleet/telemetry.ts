import { slotOf } from '../health/memory.ts'
import type { Gpu } from '../health/readings.ts'
import { METRICS, type Metric, type NodeDetail } from './views.ts'

const KEPT_MS = 30 * 60_000

/** Values are packed, one run of METRICS a GPU with NaN for null, because a fleet holds millions of them. */
export type Sample = { at: number; slots: string[]; values: Float32Array }

export function addSample(samples: Sample[], at: number, gpus: Gpu[]): void {
  const slots = gpus.map(slotOf)
  const before = samples.at(-1)?.slots
  samples.push({
    at,
    slots: before?.join() === slots.join() ? before : slots,
    values: Float32Array.from(gpus.flatMap((gpu) => METRICS.map((metric) => gpu[metric] ?? Number.NaN))),
  })
  while ((samples[0]?.at ?? at) < at - KEPT_MS) samples.shift()
}

/** One series a GPU. Where readings are further apart than `gapMs`, a null breaks the line. */
export function seriesOf(samples: Sample[], gapMs: number): Pick<NodeDetail, 'times' | 'series'> {
  const rows = samples.flatMap((sample, at): Sample[] => {
    const before = samples[at - 1]
    const gap = before && sample.at - before.at > gapMs
    return gap ? [{ at: before.at + 1, slots: [], values: new Float32Array() }, sample] : [sample]
  })
  const line = (slot: string, metric: Metric) =>
    rows.map(({ slots, values }) => {
      const value = slots.includes(slot) ? values[slots.indexOf(slot) * METRICS.length + METRICS.indexOf(metric)] : null
      return typeof value === 'number' && !Number.isNaN(value) ? Math.round(value * 100) / 100 : null
    })
  return {
    times: rows.map(({ at }) => at),
    series: [...new Set(samples.flatMap(({ slots }) => slots))].map((slot) => ({
      slot,
      temperatureC: line(slot, 'temperatureC'),
      powerDrawW: line(slot, 'powerDrawW'),
      utilizationPct: line(slot, 'utilizationPct'),
      memoryUsedMiB: line(slot, 'memoryUsedMiB'),
    })),
  }
}
