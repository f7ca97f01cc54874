import { Moon, Sun } from 'lucide-react'
import type { SupportHours } from '../../../core/tickets/support-hours.ts'

/** Unless `full`, the exceptions to closed hours are left to the tooltip. */
export function SupportNow({ support: { open, text, anyTime }, full }: { support: SupportHours; full?: boolean }) {
  const whole = !open && anyTime.length > 0 ? `${text}. Answered round the clock: ${anyTime.join(', ')}.` : text
  return (
    <p className="row support-now" title={whole}>
      {open ? <Sun size={13} /> : <Moon size={13} />}
      <span className="clip">{full ? whole : text}</span>
    </p>
  )
}
