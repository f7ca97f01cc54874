import { startOfDay } from '../credit/period.ts'
import type { Span } from '../credit/spans.ts'

/** `key` is such as 2026-11. */
export type Month = Span & { key: string }

export const MAX_MONTHS = 36

const indexOf = (key: string) => Number(key.slice(0, 4)) * 12 + Number(key.slice(5, 7)) - 1

export function addMonths(key: string, months: number): string {
  const index = indexOf(key) + months
  return `${Math.floor(index / 12)}-${String((index % 12) + 1).padStart(2, '0')}`
}

/** Both ends are counted. */
export const monthCount = (first: string, last: string): number => indexOf(last) - indexOf(first) + 1

const names = new Intl.DateTimeFormat('en-GB', { month: 'long', year: 'numeric', timeZone: 'UTC' })

export const monthName = (key: string): string => names.format(Date.parse(key))

export const monthsBetween = (first: string, last: string, timeZone: string): Month[] =>
  Array.from({ length: monthCount(first, last) }, (_, at) => ({
    key: addMonths(first, at),
    from: startOfDay(`${addMonths(first, at)}-01`, timeZone),
    to: startOfDay(`${addMonths(first, at + 1)}-01`, timeZone),
  }))
