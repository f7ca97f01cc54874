import { InputError } from '../input-error.ts'
import { MAX_HOSTS, nameProblem, tooManyHosts } from './limits.ts'
import { namesOf, patternsOf } from './patterns.ts'
import { numbersOf, parseRange, type Range } from './ranges.ts'
import { placeOf, splitTerms, type Term } from './terms.ts'

/** Repeats and exclusions cost time without growing the result, so they have a limit of their own. */
const MAX_MENTIONS = 10 * MAX_HOSTS

type ParsedTerm = Term & { texts: string[]; brackets: Range[][]; count: number }

function parseTerm(term: Term): ParsedTerm {
  const place = placeOf(term)
  const parts = term.text.split(/[[\]]/)
  const texts = parts.filter((_, i) => i % 2 === 0)
  const problem = nameProblem(texts.join('0'))
  if (problem) throw new InputError(`${place} ${problem}.`)
  if (texts.slice(1, -1).some((text) => /^\d*$/.test(text))) {
    throw new InputError(`${place} has two brackets in one number: put a letter or "-" between them.`)
  }

  const brackets = parts
    .filter((_, i) => i % 2 === 1)
    .map((inside, i) => {
      const [, text = '', lead = ''] = /^(.*?)(\d*)$/.exec(texts[i] ?? '') ?? []
      texts[i] = text
      return inside.split(',').map((range) => parseRange(range.trim(), lead, place))
    })
  if (brackets.some((ranges) => ranges.some(({ count }) => count > MAX_HOSTS))) throw tooManyHosts(place)
  const count = brackets.reduce((product, ranges) => product * ranges.reduce((sum, { count }) => sum + count, 0), 1)
  if (count >= MAX_MENTIONS) throw tooManyHosts(place)
  return { ...term, texts, brackets, count }
}

function expandTerm(term: ParsedTerm): string[] {
  const axes = term.brackets.map((ranges) => [...new Set(ranges.flatMap(numbersOf))])
  if (axes.reduce((product, axis) => product * axis.length, 1) > MAX_HOSTS) throw tooManyHosts(placeOf(term))
  const names = namesOf({ texts: term.texts, axes })
  const problem = nameProblem(names.reduce((longest, name) => (name.length > longest.length ? name : longest)))
  if (problem) throw new InputError(`${placeOf(term)} ${problem}.`)
  return names
}

/** The names in a ClusterShell host list, each once and in ClusterShell's order. Operators apply left to right. */
export function expandHosts(list: string): string[] {
  const terms = splitTerms(list).map(parseTerm)
  if (terms.length === 0) throw new InputError('The host list is empty.')
  if (terms.reduce((sum, { count }) => sum + count, 0) > MAX_MENTIONS) throw tooManyHosts('The list')

  let hosts = new Set<string>()
  for (const term of terms) {
    const names = expandTerm(term)
    if (term.operator === '&') hosts = new Set(names.filter((name) => hosts.has(name)))
    else {
      for (const name of names) {
        if (term.operator === '!' || (term.operator === '^' && hosts.has(name))) hosts.delete(name)
        else hosts.add(name)
      }
    }
    if (hosts.size > MAX_HOSTS) throw tooManyHosts(`The list up to ${placeOf(term)}`)
  }
  if (hosts.size === 0) throw new InputError('The host list is empty: its "!", "&" or "^" leaves no host.')
  return patternsOf(hosts).flatMap(namesOf)
}
