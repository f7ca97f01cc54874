import { TriangleAlert } from 'lucide-react'
import type { Filing } from '../../../core/tickets/events.ts'
import { Field, SelectField } from '../../ui/Field.tsx'
import { TimeField } from './TimeField.tsx'

export type TypedFiling = { number: string; link: string; severity: string; at: string }

export const filingOf = ({ number, link, severity }: TypedFiling, text: string): Filing => ({
  number: number.trim() || null,
  link: link.trim() || null,
  severity: severity.trim() || null,
  text,
})

type SeverityProps = { severities: string[]; value: string; onChange: (value: string) => void }

/** Where the contract names no severities, the provider's own word is typed. */
export function SeverityField({ severities, ...field }: SeverityProps) {
  if (severities.length === 0) return <Field label="Severity" {...field} />
  const options = [...new Set(['', ...severities, field.value])].map((value) => ({ value, label: value || 'Choose…' }))
  return <SelectField label="Severity" options={options} {...field} />
}

type Props = {
  typed: TypedFiling
  severities: string[]
  timeWarning?: string | null
  onChange: (typed: TypedFiling) => void
}

export function FilingFields({ typed, severities, timeWarning, onChange }: Props) {
  const field = (name: keyof TypedFiling) => ({
    value: typed[name],
    onChange: (value: string) => onChange({ ...typed, [name]: value }),
  })
  return (
    <div className="ticket-fields">
      <Field label="Ticket number" mono hint="It can be added later" {...field('number')} />
      <SeverityField severities={severities} {...field('severity')} />
      <Field label="Link" placeholder="https://" {...field('link')} />
      <div className="stack tight">
        <TimeField label="Sent at (UTC)" {...field('at')} />
        {timeWarning && (
          <p className="note tone-warning" role="status">
            <TriangleAlert size={12} /> {timeWarning}
          </p>
        )}
      </div>
    </div>
  )
}
