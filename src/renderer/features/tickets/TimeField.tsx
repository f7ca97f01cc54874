import { utcText } from '../../../core/time.ts'
import { Field } from '../../ui/Field.tsx'
import { readPastTime } from '../incidents/times.ts'

export const timeAsTyped = (at: number | undefined): string => (at === undefined ? '' : utcText(at).replace(' UTC', ''))

/** Undefined for an empty or untouched field, so that a correction keeps the milliseconds that it does not show. */
export const typedTime = (typed: string, was?: number): number | undefined =>
  typed.trim() === '' || typed === timeAsTyped(was) ? undefined : readPastTime(typed, Date.now())

export function TimeField(props: { label: string; value: string; onChange: (value: string) => void }) {
  return <Field {...props} mono placeholder="Now" hint="03:12, or 2026-11-07 03:12" />
}
