// Where proof of unobserved time would raise the claim.
import type { Line } from './downtime.ts'
import { minutes, money } from './figures.ts'
import type { Reckoning } from './reckoning.ts'
import { lengthOf } from './spans.ts'

/** `gap` is the longest stretch of unobserved time that would count. */
export type Lead = { text: string; gain: number; gap: Line }

/** The largest gain first. `possible` is the unobserved time in the upper bound. */
export function leadsOf(lower: Reckoning, upper: Reckoning, possible: Line[]): Lead[] {
  const longestFirst = possible.filter(({ verdict }) => verdict === 'counted').sort((a, b) => lengthOf(b) - lengthOf(a))
  const leads = upper.parts.flatMap(({ priced, rules, from, to }, at) => {
    if (!priced) return []
    const proven = new Map(lower.parts[at]?.priced?.accounts.map((account) => [account.node, account]))
    const gaps = longestFirst.filter((line) => line.from >= from && line.from < to)
    const byNode = Map.groupBy(gaps, ({ node }) => node)
    return priced.accounts.flatMap((most) => {
      const { downMs = 0, credit = 0, tierPastMs = null } = proven.get(most.node) ?? {}
      const gap = (most.node === null ? gaps : byNode.get(most.node))?.[0]
      if (!gap || (most.credit <= credit && !rules.stopPaying)) return []
      const known = `${most.node ?? 'The cluster'} has ${minutes(downMs)} proven, ${minutes(most.downMs)} at most.`
      if (most.credit <= credit) return { text: known, gain: 0, gap }
      const needs =
        most.tierPastMs !== null && most.tierPastMs !== tierPastMs && rules.proRata === undefined
          ? `more than ${minutes(most.tierPastMs)}`
          : 'all of it'
      const stakes = `${money(credit, priced.currency)} is supported; ${money(most.credit, priced.currency)} if ${needs} can be shown.`
      return { text: `${known} ${stakes}`, gain: most.credit - credit, gap }
    })
  })
  return leads.sort((a, b) => b.gain - a.gain)
}
