import { readTime, utcText } from '../../../core/time.ts'
import { Field } from '../../ui/Field.tsx'

export const timeAsTyped = (at: number | undefined): string => (at === undefined ? '' : utcText(at).replace(' UTC', ''))

/** Undefined for an empty or untouched field, so that a correction keeps the milliseconds that it does not show. */
export const typedTime = (typed: string, was?: number): number | undefined =>
  typed.trim() === '' || typed === timeAsTyped(was) ? undefined : readTime(typed, 'UTC')

export function TimeField(props: { label: string; value: string; onChange: (value: string) => void }) {
  return <Field {...props} mono placeholder="Now" hint={`Such as ${timeAsTyped(Date.now()).slice(0, 16)}`} />
}
