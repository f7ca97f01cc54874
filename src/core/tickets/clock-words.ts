import type { Clock } from './clocks.ts'
import { ALWAYS } from './terms.ts'
import { lengthText } from './words.ts'

export const targetText = ({ targetMs, calendar }: Clock): string =>
  `${lengthText(targetMs)}, ${calendar === ALWAYS ? 'round the clock' : `${calendar} hours`}`

/** What is left is the clock's own time. How late it is, is real time. */
export function standingText({ state, targetMs, usedMs, endedAt, breachedAt }: Clock, now: number): string {
  const left = `${lengthText(targetMs - usedMs)} left`
  const late = lengthText((endedAt ?? now) - (breachedAt ?? now))
  return {
    running: left,
    closed: `Not counting, ${left}`,
    paused: `Paused, ${left}`,
    overdue: `Overdue by ${late}`,
    met: `Met in ${lengthText(usedMs)}`,
    missed: `Missed by ${late}`,
    stopped: `Stopped, ${left}`,
  }[state]
}

export function toneOf({ breachedAt, warnAt }: Clock, now: number): 'fault' | 'warning' | 'calm' {
  if (breachedAt !== null) return 'fault'
  return warnAt !== null && now >= warnAt ? 'warning' : 'calm'
}
