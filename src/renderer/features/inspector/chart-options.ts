import type uPlot from 'uplot'
import { figure, utcClock } from '../../ui/format.ts'
import { lonePoints } from './chart-data.ts'

export const CHART_HEIGHT = 112

/** The axis is never shorter than this, so that a few seconds of noise do not look like a trend. */
const LEAST_SPAN_S = 120

type Look = {
  width: number
  lines: number
  /** The token that colours the last line, which is drawn on top. */
  highlight: string | null
  range: (low: number, high: number) => [number, number]
  onHover: (index: number | null) => void
}

/** A cross where the highlighted line stops before the others do. */
function markEnd(plot: uPlot, colour: string): void {
  const values = Array.from(plot.data.at(-1) ?? [])
  const at = values.findLastIndex((value) => value != null)
  const [second, value] = [plot.data[0]?.[at], values[at]]
  if (second === undefined || value == null || at === values.length - 1) return
  const [x, y, arm] = [plot.valToPos(second, 'x', true), plot.valToPos(value, 'y', true), 4 * devicePixelRatio]
  const { ctx } = plot
  ctx.save()
  ctx.strokeStyle = colour
  ctx.lineWidth = 2 * devicePixelRatio
  ctx.stroke(new Path2D(`M${x - arm} ${y - arm}L${x + arm} ${y + arm}M${x + arm} ${y - arm}L${x - arm} ${y + arm}`))
  ctx.restore()
}

export function chartOptions({ width, lines, highlight, range, onHover }: Look): uPlot.Options {
  const tokens = getComputedStyle(document.documentElement)
  const token = (name: string) => tokens.getPropertyValue(name)
  const axis = { stroke: token('--muted'), font: `11px ${token('--sans')}`, ticks: { show: false }, gap: 4 }
  const line = (colour: string, thickness: number): uPlot.Series => ({
    stroke: colour,
    width: thickness,
    points: { show: false, size: 4, fill: colour, filter: (plot, series) => lonePoints(plot.data[series] ?? []) },
  })
  return {
    width,
    height: CHART_HEIGHT,
    padding: [8, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    hooks: {
      setCursor: [(plot) => onHover(plot.cursor.idx ?? null)],
      draw: highlight ? [(plot) => markEnd(plot, token(highlight))] : [],
    },
    scales: {
      x: {
        time: false,
        range: ({ data: [seconds] }) => {
          const last = seconds[seconds.length - 1] ?? 0
          return [Math.min(seconds[0] ?? 0, last - LEAST_SPAN_S), last]
        },
      },
      y: { range: (_, low, high) => range(low ?? 0, high ?? 0) },
    },
    axes: [
      {
        ...axis,
        size: 22,
        space: 56,
        grid: { show: false },
        incrs: [60, 120, 300, 600, 900, 1800, 3600, 21_600, 86_400],
        values: (_, ticks) => ticks.map((second) => utcClock(second * 1000).slice(0, 5)),
      },
      {
        ...axis,
        size: 36,
        space: 20,
        grid: { stroke: token('--line'), width: 1 },
        values: (_, ticks) => ticks.map(figure),
      },
    ],
    series: [
      {},
      ...Array.from({ length: lines }, (_, at) =>
        highlight && at === lines - 1 ? line(token(highlight), 2) : line(token('--data'), 1),
      ),
    ],
  }
}
