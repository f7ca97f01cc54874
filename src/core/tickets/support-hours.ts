import { openness } from './calendar.ts'
import { clockTerms, severitiesOf, supportCalendar } from './targets.ts'
import type { SupportTerms } from './terms.ts'
import { zoneTime } from './words.ts'

export type SupportHours = {
  open: boolean
  changesAt: number | null
  /** Such as "Provider support closed, opens Mon 09:00 EST". */
  text: string
  /** The severities that are owed a reply around the clock, open or not. */
  anyTime: string[]
}

/** Null when the contract says nothing of when people answer. */
export function supportHours(terms: SupportTerms | undefined, now: number): SupportHours | null {
  const calendar = terms && supportCalendar(terms)
  if (!calendar) return null
  const { open, changesAt } = openness(calendar, now)
  const when = changesAt === null ? null : zoneTime(changesAt, calendar.timeZone, now)
  const standing = open
    ? `open ${when ? `until ${when}` : 'round the clock'}`
    : `closed${when ? `, opens ${when}` : ''}`
  const anyTime = severitiesOf(terms).filter(
    (severity) => clockTerms(terms, severity, 'firstResponse')?.calendar.spansOn === null,
  )
  return { open, changesAt, text: `Provider support ${standing}`, anyTime }
}
