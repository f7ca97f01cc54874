import { type Box, coverWithBoxes } from './boxes.ts'
import { compareText } from './order.ts'

/** Names that differ only in their numbers. There is one more text than there are axes. */
export type Pattern = { texts: string[]; axes: Box }

/** Groups distinct names, in ClusterShell's order: it sorts on the name with `%s` for each number. */
export function patternsOf(names: Iterable<string>): Pattern[] {
  const shapes = Map.groupBy(names, (name) => name.replaceAll('%', '%%').replace(/\d+/g, '%s'))
  return [...shapes]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, alike]) => {
      const texts = alike[0]?.split(/\d+/) ?? []
      return coverWithBoxes(alike.map((name) => name.match(/\d+/g) ?? [])).map((axes) => ({ texts, axes }))
    })
}

export function namesOf({ texts, axes }: Pattern): string[] {
  return axes.reduce(
    (names, axis, i) => names.flatMap((name) => axis.map((number) => name + number + texts[i + 1])),
    texts.slice(0, 1),
  )
}
