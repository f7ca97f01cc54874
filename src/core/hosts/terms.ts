import { InputError } from '../input-error.ts'
import { quote } from './limits.ts'

export type Operator = ',' | '!' | '&' | '^'

/** One name or pattern, with the operator that joins it to all that came before. */
export type Term = { operator: Operator; text: string; offset: number }

const isOperator = (character: string): character is Operator => ',!&^'.includes(character)

export const placeOf = ({ text, offset }: Term): string => `${quote(text)} at character ${offset + 1}`

const malformed = (character: string, offset: number, problem: string) =>
  new InputError(`The "${character}" at character ${offset + 1} of the host list ${problem}.`)

function endOfTerm(list: string, start: number): number {
  let open = -1
  let end = start
  for (; end < list.length; end++) {
    const character = list.charAt(end)
    if (character === '[') {
      if (open >= 0) throw malformed('[', end, `is inside the bracket opened at character ${open + 1}`)
      open = end
    } else if (character === ']') {
      if (open < 0) throw malformed(']', end, 'has no opening bracket')
      open = -1
    } else if (open < 0 && (isOperator(character) || /\s/.test(character))) break
  }
  if (open >= 0) throw malformed('[', open, 'has no closing bracket')
  return end
}

/** Splits at the operators outside brackets. White space between two names acts as a comma. */
export function splitTerms(list: string): Term[] {
  const terms: Term[] = []
  let pending: { operator: Operator; offset: number } | null = null
  for (let offset = 0; offset < list.length; ) {
    const character = list.charAt(offset)
    if (/\s/.test(character)) offset++
    else if (isOperator(character)) {
      if (pending || terms.length === 0) throw malformed(character, offset, 'has no host before it')
      pending = { operator: character, offset: offset++ }
    } else {
      // "gpu [1-4]" would otherwise mean the five hosts gpu, 1, 2, 3 and 4.
      if (character === '[' && !pending && terms.length > 0) {
        throw malformed('[', offset, 'is cut off from its name by a space')
      }
      const end = endOfTerm(list, offset)
      terms.push({ operator: pending?.operator ?? ',', text: list.slice(offset, end), offset })
      pending = null
      offset = end
    }
  }
  if (pending) throw malformed(pending.operator, pending.offset, 'has no host after it')
  return terms
}
