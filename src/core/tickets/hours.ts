// A calendar's weekly hours, as a contract writes them.
import { z } from 'zod'

/** Minutes after the day's midnight. The end is over 1,440 for a range that crosses the next one. */
export type Range = [from: number, to: number]

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday']
const DAY_MINUTES = 1440
const DASH = /\s*[-–]\s*/

const dayNumber = (name: string) => (name.length < 3 ? -1 : DAYS.findIndex((day) => day.startsWith(name)))

/** "mon-fri", "sat,sun" or "fri-mon", with Monday as 0. */
function readDays(text: string): number[] | null {
  const days: number[] = []
  for (const part of text.toLowerCase().split(',')) {
    const [first = -1, last = first, extra] = part.trim().split(DASH).map(dayNumber)
    if (first < 0 || last < 0 || extra !== undefined) return null
    for (let step = 0; step <= (last - first + 7) % 7; step++) days.push((first + step) % 7)
  }
  return days
}

function readMinute(text: string): number {
  const [, hour, minute] = /^(\d\d?):([0-5]\d)$/.exec(text) ?? []
  return Number(hour) * 60 + Number(minute)
}

function readRange(text: string): Range | null {
  const [from = Number.NaN, to = Number.NaN, extra] = text.trim().split(DASH).map(readMinute)
  if (!(from < DAY_MINUTES && to <= DAY_MINUTES) || from === to || extra !== undefined) return null
  return [from, to > from ? to : to + DAY_MINUTES]
}

const rangeText = z.string().max(40)

/** Gives seven lists of ranges, Monday's first. */
export const weeklyHours = z
  .record(
    z.string().max(100),
    z.union([z.array(rangeText).max(48), rangeText], 'List the hours, such as ["09:00-17:00"].'),
    'Give the hours by day, such as { mon-fri: ["09:00-17:00"] }.',
  )
  .transform((typed, context) => {
    const week: Range[][] = DAYS.map(() => [])
    const refuse = (path: (string | number)[], message: string) => context.addIssue({ code: 'custom', path, message })
    for (const [key, listed] of Object.entries(typed)) {
      const days = readDays(key)
      if (!days) refuse([key], `"${key}" does not name days. Write them as mon, mon-fri or sat,sun.`)
      for (const [at, text] of [listed].flat().entries()) {
        const range = readRange(text)
        if (range) for (const day of new Set(days)) week[day]?.push(range)
        else
          refuse(
            Array.isArray(listed) ? [key, at] : [key],
            `"${text}" is not a range of hours. Write it as 09:00-17:00, 22:00-06:00, or 00:00-24:00 for a whole day.`,
          )
      }
    }
    if (Object.values(typed).flat().length === 0) refuse([], 'This calendar is never open. Give it some hours.')
    return week.map((ranges) => ranges.toSorted((a, b) => a[0] - b[0]))
  })
