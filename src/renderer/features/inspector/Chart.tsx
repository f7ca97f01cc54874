import { useEffect, useRef, useState } from 'react'
import uPlot from 'uplot'
import type { GpuView } from '../../../core/fleet/views.ts'
import { gpuName } from '../../ui/copied-text.ts'
import { reading, utcClock } from '../../ui/format.ts'
import { useWidth } from '../../ui/use-width.ts'
import { type ChartData, latestOf } from './chart-data.ts'
import { CHART_HEIGHT, chartOptions } from './chart-options.ts'
import 'uplot/dist/uPlot.min.css'

export type ChartKind = {
  title: string
  unit: string
  /** How many of the metric's own units make one of `unit`. */
  per: number
  range: (low: number, high: number) => [number, number]
}

const HIGHLIGHTS = { critical: '--fault', warning: '--warning', healthy: '--action', unknown: '--secondary' }

export function Chart({ kind, data, gpu }: { kind: ChartKind; data: ChartData; gpu: GpuView | undefined }) {
  const ref = useRef<HTMLDivElement>(null)
  const width = useWidth(ref)
  const [plot, setPlot] = useState<uPlot | null>(null)
  const [hovered, setHovered] = useState<number | null>(null)
  const chosen = data.lines.find((line) => line.slot === gpu?.slot)
  const highlight = gpu && chosen ? HIGHLIGHTS[gpu.state] : null
  const lines = data.lines.length

  useEffect(() => {
    if (!ref.current || width === 0) return
    const options = chartOptions({ width, lines, highlight, range: kind.range, onHover: setHovered })
    const created = new uPlot(options, undefined, ref.current)
    setPlot(created)
    return () => created.destroy()
  }, [width, lines, highlight, kind])

  useEffect(() => {
    // For one render after a GPU comes or goes, the plot is still the old one.
    if (plot?.series.length !== data.lines.length + 1) return
    const ordered = data.lines.toSorted((a, b) => Number(a === chosen) - Number(b === chosen))
    plot.setData([data.seconds, ...ordered.map(({ values }) => values.map((value) => value && value / kind.per))])
  }, [plot, data, chosen, kind])

  const latest = latestOf(data.seconds, chosen?.values ?? [], gpu?.present === true && gpu.state !== 'unknown')
  const value = hovered === null ? latest.value : (chosen?.values[hovered] ?? null)
  const stoppedAt = hovered === null && value === null ? latest.lastReadAt : null
  const second = hovered === null ? undefined : data.seconds[hovered]
  return (
    <figure className="chart" aria-label={`${kind.title}, one line per GPU`}>
      <figcaption className="row">
        <strong>
          {kind.title}, {kind.unit}
        </strong>
        {gpu && highlight && (
          <span className="push figures" style={{ color: `var(${highlight})` }}>
            {gpuName(gpu)}: {reading(value && value / kind.per, kind.unit)}
            {stoppedAt !== null && ` since ${utcClock(stoppedAt)}`}
            {second !== undefined && ` at ${utcClock(second * 1000)}`}
          </span>
        )}
      </figcaption>
      <div ref={ref} style={{ height: CHART_HEIGHT }} />
    </figure>
  )
}
