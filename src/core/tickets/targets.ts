// What the contract promises for one clock of one severity.
import { InputError } from '../input-error.ts'
import { type Calendar, calendarNamed } from './calendar.ts'
import { type ClockName, type Support, type SupportTerms, support } from './terms.ts'

export type ClockTerms = Pick<Support, 'onReopen' | 'onSeverityChange'> & { within: number; calendar: Calendar }

const DEFAULT_SUPPORT = support.parse({})

export const supportOf = (terms: SupportTerms): Support => terms.support ?? DEFAULT_SUPPORT

export const severitiesOf = (terms: SupportTerms | undefined): string[] => Object.keys(terms?.severities ?? {})

/** The contract's own spelling of a severity typed in any letter case. */
export function severityNamed(terms: SupportTerms, typed: string): string {
  const known = severitiesOf(terms)
  const found = known.includes(typed) ? typed : known.find((name) => name.toLowerCase() === typed.toLowerCase())
  if (found !== undefined) return found
  const others = known.length > 0 ? `It has: ${known.join(', ')}.` : 'It has no severities.'
  throw new InputError(`The contract has no severity "${typed}". ${others}`)
}

export function clockTerms(terms: SupportTerms, severity: string | null, clock: ClockName): ClockTerms | null {
  const targets = severity === null ? undefined : terms.severities?.[severity]
  const target = targets?.[clock]
  if (!target) return null
  const rules = supportOf(terms)
  return {
    within: target.within,
    calendar: calendarNamed(terms, target.calendar ?? targets.calendar),
    onReopen: target.onReopen ?? rules.onReopen,
    onSeverityChange: target.onSeverityChange ?? rules.onSeverityChange,
  }
}

/** When people answer: as the contract says, or else the first hours that a first reply runs on. Null if unknown. */
export function supportCalendar(terms: SupportTerms): Calendar | null {
  if (terms.support?.calendar !== undefined) return calendarNamed(terms, terms.support.calendar)
  const used = severitiesOf(terms).flatMap((severity) => clockTerms(terms, severity, 'firstResponse')?.calendar ?? [])
  return used.find(({ spansOn }) => spansOn) ?? used[0] ?? null
}
