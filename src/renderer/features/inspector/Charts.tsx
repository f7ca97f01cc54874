import { type GpuView, METRICS, type Metric, type NodeDetail } from '../../../core/fleet/views.ts'
import { useClock } from '../../ui/clock.ts'
import { useTheme } from '../../ui/theme.ts'
import { Chart, type ChartKind } from './Chart.tsx'
import { chartData } from './chart-data.ts'

const REDRAW_MS = 5000

const fromZero: ChartKind['range'] = (_, high) => [0, Math.max(1, high * 1.1)]

const KINDS: Record<Metric, ChartKind> = {
  temperatureC: { title: 'Temperature', unit: '°C', per: 1, range: (low, high) => [low - 10, high + 10] },
  powerDrawW: { title: 'Power', unit: 'W', per: 1, range: fromZero },
  utilizationPct: { title: 'Utilisation', unit: '%', per: 1, range: () => [0, 100] },
  memoryUsedMiB: { title: 'Memory used', unit: 'GiB', per: 1024, range: fromZero },
}

type Props = { detail: NodeDetail; gpu: GpuView | undefined; intervalS: number }

export function Charts({ detail, gpu, intervalS }: Props) {
  // A canvas does not follow CSS variables, so a change of theme makes the charts anew.
  const theme = useTheme(({ shown }) => shown)
  const now = useClock((clock) => clock.now - (clock.now % REDRAW_MS))
  if (detail.series.length === 0 || detail.times.length === 0) return null
  return (
    <section key={theme} className="stack tight" aria-label="Charts">
      {METRICS.map((metric) => {
        const data = chartData(detail, metric, intervalS, now)
        return data.lines.some(({ values }) => values.some((value) => value !== null)) ? (
          <Chart key={metric} kind={KINDS[metric]} data={data} gpu={gpu} />
        ) : (
          <p key={metric} className="note">
            {KINDS[metric].title} was not read.
          </p>
        )
      })}
      <p className="note">One line per GPU · up to the last 30 min · times in UTC</p>
    </section>
  )
}
