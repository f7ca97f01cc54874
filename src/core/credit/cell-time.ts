// Times as spreadsheets write them.
import { InputError } from '../input-error.ts'

export const DATE_ORDERS = ['dmy', 'mdy'] as const
export type DateOrder = (typeof DATE_ORDERS)[number]

const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const CLOCK =
  /(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(?:([ap])\.?m\.?)? ?(Z|UTC|GMT)? ?([+-]\d\d?(?::?\d\d)?)?$/i
const BASIC = /^(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)?(.*))?$/
const YEAR_FIRST = /^(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[日.]?$/
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)$/
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- ]([a-z]{3,9})\.?,?[- ](\d{4}|\d\d)$/i
const NAME_THEN_DAY = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i
/** The days from 30 December 1899, where a spreadsheet's count starts, to 1970. */
const SERIAL_1970 = 25_569

const tidy = (cell: string) =>
  cell
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i, '')
    .replace(BASIC, (_, y, m, d, h, min, s = '00', zone) => `${y}-${m}-${d}${h ? `T${h}:${min}:${s}${zone}` : ''}`)

/** The order that a date such as 25/11/2026 shows by itself. */
export function orderShownBy(cell: string): DateOrder | null {
  const [, first, second] = YEAR_LAST.exec(tidy(cell).replace(CLOCK, '')) ?? []
  if (Number(first) > 12 && Number(second) <= 12) return 'dmy'
  return Number(second) > 12 && Number(first) <= 12 ? 'mdy' : null
}

/** Whether a date such as 26/11/07 is another day with its year first. */
export function yearMayLead(cell: string): boolean {
  const [, first = '', second, last = ''] = YEAR_LAST.exec(tidy(cell).replace(CLOCK, '')) ?? []
  const isDate = Number(second) <= 12 && Number(last) >= 1 && Number(last) <= 31
  return first.length === 2 && last.length === 2 && first !== last && isDate
}

function dateOf(text: string, order: DateOrder | undefined): number[] {
  const year = (digits = '') => Number(digits) + (digits.length === 2 ? 2000 : 0)
  const month = (name = '') => MONTHS.findIndex((each) => each.startsWith(name.toLowerCase())) + 1
  const iso = YEAR_FIRST.exec(text)
  if (iso) return iso.slice(1).map(Number)
  const dayFirst = DAY_THEN_NAME.exec(text)
  if (dayFirst) return [year(dayFirst[3]), month(dayFirst[2]), Number(dayFirst[1])]
  const nameFirst = NAME_THEN_DAY.exec(text)
  if (nameFirst) return [year(nameFirst[3]), month(nameFirst[1]), Number(nameFirst[2])]
  const [, first = '', second = '', last] = YEAR_LAST.exec(text) ?? []
  const [a, b] = [Number(first), Number(second)]
  // Wherever dates are written with full stops, the day comes first.
  const taken = order ?? (text.includes('.') ? 'dmy' : undefined)
  if (!taken && a !== b && Math.min(a, b) >= 1 && Math.max(a, b) <= 12) {
    throw new InputError(
      `is ambiguous: the day or the month may come first. Choose the date order (--date-order dmy or mdy), or write it as 2026-11-07.`,
    )
  }
  return taken === 'mdy' ? [year(last), a, b] : [year(last), b, a]
}

function offsetOf(text: string): string {
  const [, sign, hours = '', minutes = '00'] = /^([+-])(\d\d?):?(\d\d)?$/.exec(text) ?? []
  return `${sign}${hours.padStart(2, '0')}:${minutes}`
}

/** Null zone: the cell has no offset. */
function wallOf(text: string, order: DateOrder | undefined): { wall: Temporal.PlainDateTime; zone: string | null } {
  const fromMs = (ms: number) => Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO('UTC').toPlainDateTime()
  if (/^\d{10}(\d{3})?$/.test(text)) return { wall: fromMs(Number(text.padEnd(13, '0'))), zone: 'UTC' }
  if (/^[3-6]\d{4}([.,]\d+)?$/.test(text))
    return { wall: fromMs(Math.round((Number(text.replace(',', '.')) - SERIAL_1970) * 86_400) * 1000), zone: null }
  const [, h = '0', min = '0', s = '0', fraction = '', half, utc, offset] = CLOCK.exec(text) ?? []
  const [year = 0, month = 0, day = 0] = dateOf(text.replace(CLOCK, ''), order)
  if (!(year >= 1971 && year < 3000) || (half && Number(h) > 12)) throw new RangeError()
  const hour = half ? (Number(h) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(h)
  const endOfDay = hour === 24 && Number(min) + Number(s) === 0
  const ms = Number(fraction.padEnd(3, '0').slice(0, 3))
  const wall = new Temporal.PlainDateTime(year, month, day, endOfDay ? 0 : hour, Number(min), Number(s), ms)
  return { wall: endOfDay ? wall.add({ days: 1 }) : wall, zone: offset ? offsetOf(offset) : utc ? 'UTC' : null }
}

/** An error's message follows the cell's text. `doubt` is set for a time that the clocks skip or repeat. */
export function readCellTime(
  cell: string,
  timeZone: string | null,
  order: DateOrder | undefined,
): { at: number; doubt: string | null } {
  try {
    const { wall, zone } = wallOf(tidy(cell.slice(0, 100)), order)
    if (zone) return { at: wall.toZonedDateTime(zone).epochMilliseconds, doubt: null }
    if (!timeZone)
      throw new InputError('has no offset, and there is no contract to give its zone. Add one, such as Z or +01:00.')
    const first = wall.toZonedDateTime(timeZone)
    const plain =
      first.equals(wall.toZonedDateTime(timeZone, { disambiguation: 'later' })) && first.toPlainDateTime().equals(wall)
    const doubt = `falls where the clocks change in ${timeZone}, and was read as ${first.toString({ timeZoneName: 'never' })}. Add an offset to be exact.`
    return { at: first.epochMilliseconds, doubt: plain ? null : doubt }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    const read = order ? ` with the ${order === 'dmy' ? 'day' : 'month'} first` : ''
    throw new InputError(`is not a time${read}. Write it as 2026-11-07 03:00, or 2026-11-07T03:00:00Z.`)
  }
}
