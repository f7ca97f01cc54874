import fc from 'fast-check'
import { expect, it } from 'vitest'
import { downtimeOf } from './downtime.ts'
import { outagesOfRow } from './outage.ts'
import { subtract, total, union, within } from './spans.ts'
import { NO_TERMS } from './terms.ts'

/** Half minutes, so that rounding has something to do. */
const TICK = 30_000
const TICKS = 160
const [FIRST, END] = [30, 120]
const NODES = ['a', 'b', 'c']

const span = fc
  .tuple(fc.nat(TICKS - 41), fc.nat(40))
  .map(([from, length]) => ({ from: from * TICK, to: (from + length) * TICK }))
const nodes = fc.subarray(NODES, { minLength: 1 })
const rows = fc.array(fc.tuple(span, nodes, fc.constantFrom('gpu', 'unreachable', 'storage')), { maxLength: 10 })
const windows = fc.array(fc.tuple(span, nodes), { maxLength: 2 })
const terms = fc.record({
  scope: fc.constantFrom('node', 'atLeast'),
  usableNodes: fc.integer({ min: 1, max: 3 }),
  minimumOutage: fc.nat(12).map((ticks) => ticks * TICK),
  grace: fc.nat(12).map((ticks) => ticks * TICK),
  rounding: fc.constantFrom('exact', 'up', 'down'),
})

const holds = (spans, node) => (tick) =>
  spans.some(([{ from, to }, names]) => names.includes(node) && from <= tick * TICK && tick * TICK < to)
const inPeriod = (tick) => tick >= FIRST && tick < END
const ticks = Array.from({ length: TICKS }, (_, tick) => tick)

function naive(isDown, isExcluded, { minimumOutage, grace, rounding }) {
  const runs = [[]]
  for (const tick of ticks) {
    if (!isDown(tick)) runs.push([])
    else if (!isExcluded(tick)) runs.at(-1).push(tick)
  }
  const round = { exact: (minutes) => minutes, up: Math.ceil, down: Math.floor }[rounding]
  return runs
    .filter((run) => run.length * TICK >= minimumOutage)
    .reduce((sum, run) => sum + round(run.slice(grace / TICK).filter(inPeriod).length / 2) * 60_000, 0)
}

it('agrees with a count tick by tick, and accounts for each unusable tick once', () => {
  fc.assert(
    fc.property(rows, windows, terms, (given, excluded, chosen) => {
      const rules = { ...NO_TERMS, ...chosen, counts: ['gpu', 'unreachable'], nodes: 3 }
      const result = downtimeOf(
        given.flatMap(([when, names, cause]) => outagesOfRow({ ...when, nodes: names, cause, note: '' })),
        excluded.map(([when, names]) => ({ ...when, nodes: names, kind: 'ownAction', announcedAt: null })),
        { from: FIRST * TICK, to: END * TICK },
        rules,
        'lower',
      )
      const counting = given.filter(([, , cause]) => cause !== 'storage')
      for (const node of NODES) {
        const lines = result.lines.filter((line) => line.node === node)
        expect(total(lines)).toBe(ticks.filter(inPeriod).filter(holds(given, node)).length * TICK)
        if (rules.scope === 'node')
          expect(result.nodes.get(node)?.downMs ?? 0).toBe(naive(holds(counting, node), holds(excluded, node), rules))
        if (rules.rounding === 'exact')
          expect(total(lines.filter(({ verdict }) => verdict === 'counted'))).toBe(result.nodes.get(node)?.downMs ?? 0)
      }
      const usable = (tick) =>
        NODES.filter((node) => !holds(counting, node)(tick) || holds(excluded, node)(tick)).length
      if (rules.scope === 'atLeast')
        expect(result.whole.downMs).toBe(
          naive(
            (tick) => usable(tick) < rules.usableNodes,
            () => false,
            rules,
          ),
        )
    }),
    { seed: 3, numRuns: 600 },
  )
})

it('never counts more for having observed less', () => {
  const gaps = fc.array(
    span.map(({ from, to }) => ({ from, to: from + Math.ceil((to - from) / TICK / 6) * TICK })),
    { maxLength: 5 },
  )
  const caps = fc.record({
    longestOutage: fc.option(
      fc.integer({ min: 1, max: 30 }).map((ticks) => ticks * TICK),
      { nil: undefined },
    ),
    stopPaying: fc.boolean(),
  })
  fc.assert(
    fc.property(rows, windows, terms, caps, gaps, gaps, (given, excluded, chosen, capped, some, more) => {
      const rules = { ...NO_TERMS, ...chosen, ...capped, counts: ['gpu', 'unreachable'], nodes: 3 }
      const outages = given.flatMap(([when, names, cause]) => outagesOfRow({ ...when, nodes: names, cause, note: '' }))
      const counted = (unseen, bound) => {
        const { nodes, whole, lines } = downtimeOf(
          outages.flatMap((outage) => [
            ...subtract([outage], union(unseen)).map((piece) => ({ ...outage, ...piece, source: 'observed' })),
            ...within(union(unseen), outage).map((piece) => ({ ...outage, ...piece, source: 'unobserved' })),
          ]),
          excluded.map(([when, names]) => ({ ...when, nodes: names, kind: 'ownAction', announcedAt: null })),
          { from: FIRST * TICK, to: END * TICK },
          rules,
          bound,
        )
        const stopped = rules.stopPaying ? total(union(lines.filter(({ verdict }) => verdict === 'counted'))) : 0
        return [whole.downMs, stopped, ...NODES.map((node) => nodes.get(node)?.downMs ?? 0)]
      }
      const [awake, dozing, asleep] = [[], some, [...some, ...more]].map((unseen) => counted(unseen, 'lower'))
      expect(counted(some, 'upper')).toEqual(awake)
      awake.forEach((ms, at) => {
        expect(dozing[at]).toBeLessThanOrEqual(ms)
        expect(asleep[at]).toBeLessThanOrEqual(dozing[at])
      })
    }),
    { seed: 5, numRuns: 800 },
  )
})
