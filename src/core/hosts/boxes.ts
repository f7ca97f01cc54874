import { compareText } from './order.ts'
import { compareNumbers } from './ranges.ts'

/** Every combination of one number from each axis: `n[1-4]c[01-09]` is one box with two sorted axes. */
export type Box = string[][]

/** For a box that is growing: the first later box, past `after`, that it can absorb, and the axis where they differ. */
type Search = (box: Box, after: number) => { at: number; axis: number } | null

const sorted = (numbers: Iterable<string>) => [...numbers].sort(compareNumbers)

function sortBoxes(boxes: Box[]): Box[] {
  const compareAxes = (a: Box, b: Box) => {
    for (const [i, axis] of a.entries()) {
      const other = b[i] ?? []
      const order =
        other.length - axis.length ||
        compareText(axis[0] ?? '', other[0] ?? '') ||
        compareText(axis.at(-1) ?? '', other.at(-1) ?? '')
      if (order) return order
    }
    return 0
  }
  return boxes
    .map((box) => ({ box, size: box.reduce((size, axis) => size * axis.length, 1) }))
    .sort((a, b) => b.size - a.size || compareAxes(a.box, b.box))
    .map(({ box }) => box)
}

function sameAxis(growing: string[], other: string[] | undefined): boolean {
  return growing.length === other?.length && growing.sort(compareNumbers).every((number, i) => number === other[i])
}

const searchNeighbour =
  (boxes: Box[]): Search =>
  (box, after) => {
    const next = boxes[after + 1]
    if (!next) return null
    const axis = box.findIndex((numbers, i) => !sameAxis(numbers, next[i]))
    return box.every((numbers, i) => i <= axis || sameAxis(numbers, next[i])) ? { at: after + 1, axis } : null
  }

/** Boxes are filed under their other axes, so that a search costs a look-up and not a scan of them all. */
function searchAll(boxes: Box[], absorbed: Set<number>): Search {
  const lengths = new Set(boxes.flatMap((box) => box.map((axis) => axis.length)))
  const keyWithout = (box: Box, axis: number) =>
    // An axis of a length that no box has cannot match, and is not worth sorting.
    box.every((numbers, i) => i === axis || lengths.has(numbers.length))
      ? box.map((numbers, i) => (i === axis ? '' : numbers.sort(compareNumbers).join())).join(' ')
      : ''
  const entries = boxes.flatMap((box, at) => box.map((_, axis) => ({ key: keyWithout(box, axis), at })))
  const filed = Map.groupBy(entries, ({ key }) => key)

  return (box, after) => {
    let best: ReturnType<Search> = null
    for (const axis of box.keys()) {
      const candidates = filed.get(keyWithout(box, axis)) ?? []
      let low = 0
      for (let high = candidates.length; low < high; ) {
        const middle = (low + high) >> 1
        if ((candidates[middle]?.at ?? 0) > after) high = middle
        else low = middle + 1
      }
      while (absorbed.has(candidates[low]?.at ?? -1)) low++
      const at = candidates[low]?.at
      if (at !== undefined && (!best || at < best.at)) best = { at, axis }
    }
    return best
  }
}

function mergeOnce(boxes: Box[], searchIn: (boxes: Box[], absorbed: Set<number>) => Search): Box[] {
  const absorbed = new Set<number>()
  const search = searchIn(boxes, absorbed)
  const merged: Box[] = []
  for (const [at, box] of boxes.entries()) {
    if (absorbed.has(at)) continue
    for (let match = search(box, at); match; match = search(box, match.at)) {
      for (const number of boxes[match.at]?.[match.axis] ?? []) box[match.axis]?.push(number)
      absorbed.add(match.at)
    }
    for (const axis of box) axis.sort(compareNumbers)
    merged.push(box)
  }
  return sortBoxes(merged)
}

/**
 * Covers distinct points with few boxes. Many covers are possible, so this merges in the order that ClusterShell
 * does: larger boxes first, neighbours until none are left, and then any two that differ on one axis.
 */
export function coverWithBoxes(points: string[][]): Box[] {
  const whole = (points[0] ?? []).map((_, axis) => sorted(new Set(points.map((point) => point[axis] ?? ''))))
  if (whole.reduce((size, axis) => size * axis.length, 1) === points.length) return [whole]

  let boxes = sortBoxes(points.map((point) => point.map((number) => [number])))
  for (const search of [searchNeighbour, searchAll]) {
    for (let before = Number.POSITIVE_INFINITY; boxes.length < before; ) {
      before = boxes.length
      boxes = mergeOnce(boxes, search)
    }
  }
  return boxes
}
