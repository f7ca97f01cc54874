import type { Metric, NodeDetail } from '../../../core/fleet/views.ts'

export type ChartData = { seconds: number[]; lines: { slot: string; values: (number | null)[] }[] }

/**
 * Time in which nothing was recorded, as when the laptop slept, gets a null so that no line is drawn across it.
 * Readings that have stopped end in a null at `now`, so that the last one does not pass for the present.
 */
export function chartData({ times, series }: NodeDetail, metric: Metric, intervalS: number, now: number): ChartData {
  const steps = times.slice(1).map((time, at) => time - (times[at] ?? time))
  // The engine may keep fewer samples than it takes, so the usual step counts as well as the interval.
  const usual = steps.toSorted((a, b) => a - b)[Math.floor((steps.length - 1) / 2)] ?? 0
  const longestStep = 3 * Math.max(intervalS * 1000, usual)
  const samples = times.flatMap((time, at) => {
    const step = steps[at - 1] ?? 0
    return step > longestStep
      ? [
          { time: time - step / 2, at: -1 },
          { time, at },
        ]
      : [{ time, at }]
  })
  if (now - (times.at(-1) ?? now) > longestStep) samples.push({ time: now, at: -1 })
  return {
    seconds: samples.map(({ time }) => time / 1000),
    lines: series.map((line) => ({ slot: line.slot, values: samples.map(({ at }) => line[metric][at] ?? null) })),
  }
}

/** Readings with no neighbour, which a line would not show. */
export const lonePoints = (values: ArrayLike<number | null | undefined>): number[] =>
  Array.from(values).flatMap((value, at) =>
    value != null && values[at - 1] == null && values[at + 1] == null ? at : [],
  )

/** The line's present value, or else when it last had one. */
export function latestOf(
  seconds: number[],
  values: (number | null)[],
  isRead: boolean,
): { value: number | null; lastReadAt: number | null } {
  const second = seconds[values.findLastIndex((value) => value !== null)]
  return { value: isRead ? (values.at(-1) ?? null) : null, lastReadAt: second === undefined ? null : second * 1000 }
}
