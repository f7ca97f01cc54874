// A monitor closes only the faults that it saw itself. A colleague who watched while it slept may have seen the node well.
import { namesIn } from './cluster.ts'
import type { Fault } from './faults.ts'
import type { ObservedPeriod } from './periods.ts'

/** Two monitors do not notice a fault at the same moment. */
const NOTICED_WITHIN_MS = 120_000

/** Returns the function that ends a fault's critical spells where any monitor saw its node without one. */
export function endsWhereSeenWell(periods: ObservedPeriod[]): (fault: Fault) => Fault {
  const told = periods.filter(({ faulty }) => faulty !== null)
  const lists = new Map<string, Set<string>>()
  function has(list: string, node: string): boolean {
    const names = lists.get(list) ?? new Set(readableNames(list))
    lists.set(list, names)
    return names.has(node)
  }
  return (fault) => ({
    ...fault,
    spells: fault.spells.map((spell) => {
      const after = spell.seenAt + NOTICED_WITHIN_MS
      const to = spell.to ?? Number.POSITIVE_INFINITY
      if (spell.severity !== 'critical' || to <= after) return spell
      const well = told.find(
        (period) =>
          period.to > after &&
          period.from < to &&
          has(period.nodes, fault.node) &&
          !has(period.faulty ?? '', fault.node),
      )
      return well ? { ...spell, to: Math.max(well.from, after) } : spell
    }),
  })
}

/** A list in a colleague's log that cannot be read vouches for no node. */
function readableNames(list: string): string[] {
  try {
    return namesIn(list)
  } catch {
    return []
  }
}
