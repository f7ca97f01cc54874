// Sets of time. A set is a list of spans in order, of which none touches another.

/** From `from` up to, and without, `to`. */
export type Span = { from: number; to: number }

export const lengthOf = ({ from, to }: Span): number => to - from

export const total = (spans: Span[]): number => spans.reduce((sum, span) => sum + lengthOf(span), 0)

export const overlaps = (a: Span, b: Span): boolean => a.from < b.to && b.from < a.to

/** Gathers the spans that overlap or touch. */
export function runsOf<Item extends Span>(items: Item[]): (Span & { items: Item[] })[] {
  const runs: (Span & { items: Item[] })[] = []
  for (const item of items.filter(({ from, to }) => to > from).sort((a, b) => a.from - b.from)) {
    const last = runs.at(-1)
    if (last && item.from <= last.to) {
      last.to = Math.max(last.to, item.to)
      last.items.push(item)
    } else runs.push({ from: item.from, to: item.to, items: [item] })
  }
  return runs
}

export function union(spans: Span[]): Span[] {
  const set: Span[] = []
  for (const { from, to } of spans.length > 1 ? spans.toSorted((a, b) => a.from - b.from) : spans) {
    if (to <= from) continue
    const last = set.at(-1)
    if (last && from <= last.to) last.to = Math.max(last.to, to)
    else set.push({ from, to })
  }
  return set
}

/** The part of a set that is inside a span. */
export function within(set: Span[], { from, to }: Span): Span[] {
  let low = 0
  let high = set.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((set[middle]?.to ?? 0) <= from) low = middle + 1
    else high = middle
  }
  const inside: Span[] = []
  for (let span = set[low]; span && span.from < to && from < to; span = set[++low])
    inside.push({ from: Math.max(span.from, from), to: Math.min(span.to, to) })
  return inside
}

export function intersect(set: Span[], other: Span[]): Span[] {
  const shared: Span[] = []
  for (const span of set) for (const part of within(other, span)) shared.push(part)
  return shared
}

export function subtract(set: Span[], other: Span[]): Span[] {
  if (other.length === 0) return set
  const left: Span[] = []
  for (const span of set) {
    let { from } = span
    for (const hole of within(other, span)) {
      if (hole.from > from) left.push({ from, to: hole.from })
      from = hole.to
    }
    if (from < span.to) left.push({ from, to: span.to })
  }
  return left
}

/** The first `ms` of a set. */
export function firstOf(set: Span[], ms: number): Span[] {
  const taken: Span[] = []
  let left = ms
  for (const { from, to } of set) {
    if (left <= 0) break
    taken.push({ from, to: Math.min(to, from + left) })
    left -= to - from
  }
  return taken
}

/** When at least `count` of the sets hold the same instant. */
export function heldByAtLeast(sets: Span[][], count: number): Span[] {
  const steps = new Map<number, number>()
  for (const { from, to } of sets.flat()) {
    steps.set(from, (steps.get(from) ?? 0) + 1)
    steps.set(to, (steps.get(to) ?? 0) - 1)
  }
  const held: Span[] = []
  let depth = 0
  let from = 0
  for (const [at, step] of [...steps].sort(([a], [b]) => a - b)) {
    if (depth < count && depth + step >= count) from = at
    if (depth >= count && depth + step < count) held.push({ from, to: at })
    depth += step
  }
  return held
}
