import { InputError } from '../input-error.ts'
import { MAX_HOSTS, nameProblem, quote, tooManyHosts } from './limits.ts'
import { type Pattern, patternsOf } from './patterns.ts'
import { formatRanges } from './ranges.ts'

function formatPattern({ texts, axes }: Pattern): string {
  const ranges = axes.map((axis) => (axis.length > 1 ? `[${formatRanges(axis)}]` : axis.join()))
  return texts.map((text, i) => text + (ranges[i] ?? '')).join('')
}

/** The host list that ClusterShell writes for these names. No names give an empty string. */
export function foldHosts(names: readonly string[]): string {
  const distinct = new Set(names)
  if (distinct.size > MAX_HOSTS) throw tooManyHosts('The list')
  for (const name of distinct) {
    const problem = nameProblem(name)
    if (problem) throw new InputError(`${quote(name)} (name ${names.indexOf(name) + 1}) ${problem}.`)
  }
  return patternsOf(distinct).map(formatPattern).join(',')
}
