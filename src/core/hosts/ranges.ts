import { InputError } from '../input-error.ts'
import { quote } from './limits.ts'
import { compareText } from './order.ts'

/** A run of numbers, not yet written out. `lead` is the digits that go before each. */
export type Range = { lead: string; first: bigint; step: bigint; count: number; width: number }

const RANGE = /^(\d{1,255})(?:\s*-\s*(\d{1,255})(?:\s*\/\s*(\d{1,255}))?)?$/

const isPadded = (digits: string) => digits.length > 1 && digits.startsWith('0')

/** Reads `7`, `01-16` or `1-9/2`. `lead` is the digits just before the bracket. */
export function parseRange(text: string, lead: string, place: string): Range {
  const refuse = (problem: string) => new InputError(`The range ${quote(text)} in ${place} ${problem}.`)
  if (text === '') throw new InputError(`There is an empty range in the brackets of ${place}.`)
  const [, from, to = from, by = '1'] = RANGE.exec(text) ?? []
  if (from === undefined || to === undefined) {
    throw refuse(
      text.includes(':')
        ? 'is not a range: write 1-16, or an IPv6 address with no brackets'
        : 'is not like 7, 01-16 or 1-9/2',
    )
  }
  const step = BigInt(by)
  if (step === 0n) throw refuse('has a step of 0')
  if (BigInt(from) > BigInt(to)) throw refuse('is reversed: put the lower number first')

  const between = (low: string, high: string, prefix: string): Range => {
    if ((isPadded(low) || isPadded(high)) && low.length !== high.length) {
      throw refuse(`has mismatched padding: ${low} and ${high} need the same number of digits`)
    }
    const first = BigInt(low)
    return { lead: prefix, first, step, count: Number((BigInt(high) - first) / step) + 1, width: low.length }
  }
  const range = between(from, to, lead)
  // ClusterShell joins leading digits to both bounds, so that n1[8-10] runs from n18 to n110.
  return step === 1n ? between(lead + from, lead + to, '') : range
}

export function numbersOf({ lead, first, step, count, width }: Range): string[] {
  return Array.from({ length: count }, (_, i) => lead + String(first + BigInt(i) * step).padStart(width, '0'))
}

/** Shorter numbers first, as ClusterShell sorts mixed padding: 1, 2, 01, 02, 10. */
export const compareNumbers = (a: string, b: string): number => a.length - b.length || compareText(a, b)

const follows = (number: string, previous: string) =>
  number === String(BigInt(previous) + 1n).padStart(previous.length, '0')

/** Writes sorted numbers as `01-03,07`. */
export function formatRanges(numbers: readonly string[]): string {
  const runs: { first: string; last: string }[] = []
  for (const number of numbers) {
    const run = runs.at(-1)
    const outgrowsPadding = run && isPadded(run.first) && number.length > run.first.length
    if (run && !outgrowsPadding && follows(number, run.last)) run.last = number
    else runs.push({ first: number, last: number })
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(',')
}
