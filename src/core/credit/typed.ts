// What the window and the command line both read from people, and say back.
import { InputError } from '../input-error.ts'
import { plural } from '../words.ts'
import type { Imported } from './api.ts'

/** 921600.50 or 921,600.50. A lone comma or point before three digits is either mark, by country, so it is refused. */
export function readAmount(text: string): number {
  const typed = text.trim()
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(typed))
    throw new InputError(`"${typed}" is ambiguous. Write it with no thousands separator, such as 1440 or 1440.50.`)
  if (/^(\d{1,15}|\d{1,3}(,\d{3}){1,4})(\.\d+)?$/.test(typed)) return Number(typed.replaceAll(',', ''))
  throw new InputError(`"${typed.slice(0, 40)}" is not an amount. Write it as 1440 or 1440.50.`)
}

export const importedText = ({ added, known, withdrawn }: Imported): string =>
  [
    `Added ${plural(added, 'row')}.`,
    known > 0 && `Already on record: ${known}.`,
    withdrawn > 0 && `Withdrawn earlier, and left so: ${withdrawn}.`,
  ]
    .filter(Boolean)
    .join(' ')
