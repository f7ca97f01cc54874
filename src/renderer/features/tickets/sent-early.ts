import { InputError } from '../../../core/input-error.ts'
import { utcText } from '../../../core/time.ts'
import { lengthText, readPastTime } from '../incidents/times.ts'

/** People type times to the minute. */
const SLACK_MS = 60_000

/** A ticket older than its incident is usually a local time typed as UTC. */
export function sentEarlyWarning(typed: string, startedAt: number, now: number): string | null {
  try {
    const early = startedAt - readPastTime(typed, now)
    if (early < SLACK_MS) return null
    return `That is ${lengthText(early)} before the incident began, at ${utcText(startedAt)}. Is it in UTC?`
  } catch (error) {
    // It is empty or half typed. Filing says what is wrong with it.
    if (error instanceof InputError) return null
    throw error
  }
}
