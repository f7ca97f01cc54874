// The form's changes to a contract's text. They go through the YAML document, so comments and order survive.
import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Pair,
  Scalar,
  visit,
  type YAMLMap,
  YAMLSeq,
} from 'yaml'
import { keysAt, type Path } from './shape.ts'
import { isBlank, keyOf, parseYaml } from './yaml-text.ts'

export type Edit = (document: Document) => void

export function edited(text: string, edit: Edit): string {
  const document = parseYaml(text)
  edit(document)
  return document.toString({ lineWidth: 0, nullStr: '' })
}

/** A change to an anchor would reach clauses out of sight, so such a text is left to the YAML editor. */
export function hasAliases(document: Document): boolean {
  const aliases: unknown[] = []
  visit(document, { Alias: (_, alias) => void aliases.push(alias) })
  return aliases.length > 0
}

const pairIn = (map: unknown, key: string | number): Pair | undefined =>
  isMap(map) ? map.items.find((pair) => keyOf(pair.key) === key) : undefined

export const nodeAt = (document: Document, path: Path): unknown =>
  path.reduce<unknown>(
    (node, step) => (isSeq(node) && typeof step === 'number' ? node.items[step] : pairIn(node, step)?.value),
    document.contents,
  )

/** As it was typed, so that 007 and 2.50 show as such. */
export const typedText = (node: unknown): string =>
  isScalar(node) && node.value !== null ? (node.source ?? String(node.value)) : ''

export const itemsOf = (node: unknown): unknown[] => (isSeq(node) ? node.items : isBlank(node) ? [] : [node])

export const namesOf = (node: unknown): string[] => (isMap(node) ? node.items.map(({ key }) => keyOf(key)) : [])

const commentsOf = (node: unknown): string[] =>
  isNode(node)
    ? [node.commentBefore, node.comment].flatMap((comment) => comment?.replace(/\s+/g, ' ').trim() || [])
    : []

/** The comments above and beside a clause. */
export function commentAt(document: Document, path: Path): string {
  const pair = pairIn(nodeAt(document, path.slice(0, -1)), path.at(-1) ?? '')
  return [pair?.key, nodeAt(document, path)].flatMap(commentsOf).join(' ')
}

/** A new key goes where the reference lists it, so that one emptied and typed again keeps its place. */
function addPair(document: Document, map: YAMLMap, path: Path, key: string): Pair {
  const order = keysAt(path)
  const pair = document.createPair(key, null)
  const before = map.items.findLastIndex((other) => order.indexOf(keyOf(other.key)) <= order.indexOf(key))
  map.items.splice(before + 1, 0, pair)
  return pair
}

function place(document: Document, path: Path, node: unknown): void {
  const step = path.at(-1)
  const old = nodeAt(document, path)
  if (isNode(old) && isNode(node) && old !== node) {
    node.comment ??= old.comment
    node.commentBefore ??= old.commentBefore
    if (isCollection(old) && isCollection(node)) node.flow = old.flow
  }
  if (step === undefined) {
    if (isNode(node)) document.contents = node
    return
  }
  const above = path.slice(0, -1)
  const fits: (node: unknown) => boolean = typeof step === 'number' ? isSeq : isMap
  if (!fits(nodeAt(document, above))) place(document, above, document.createNode(typeof step === 'number' ? [] : {}))
  const parent = nodeAt(document, above)
  if (isSeq(parent)) parent.items[Number(step)] = node
  if (!isMap(parent)) return
  // An empty entry was written as {}, which is no reason to keep all that follows on one line.
  if (parent.items.length === 0) parent.flow = false
  const pair = pairIn(parent, step) ?? addPair(document, parent, above, String(step))
  pair.value = node
}

export const setValue =
  (path: Path, value: unknown): Edit =>
  (document) =>
    place(document, path, document.createNode(value))

/** Items that stay keep their comments. */
export const setList =
  (path: Path, values: string[]): Edit =>
  (document) => {
    const old = nodeAt(document, path)
    const kept = new Map(isSeq(old) ? old.items.map((item) => [typedText(item), item]) : [])
    const list = new YAMLSeq()
    list.flow = true
    list.items = values.map((value) => kept.get(value) ?? new Scalar(value))
    place(document, path, list)
  }

/** As against an item of a list, or an entry that a person named. */
const isClause = (path: Path): boolean => keysAt(path.slice(0, -1)).includes(String(path.at(-1)))

/** Takes an entry out with its comments, and then the clause that held it, if that is left empty. */
export const remove =
  (path: Path): Edit =>
  (document) => {
    const above = path.slice(0, -1)
    const parent = nodeAt(document, above)
    if (isSeq(parent)) parent.items.splice(Number(path.at(-1)), 1)
    if (isMap(parent)) parent.items = parent.items.filter(({ key }) => keyOf(key) !== path.at(-1))
    if (isCollection(parent) && parent.items.length === 0 && isClause(above)) clear(above)(document)
  }

/** Leaves a value out. Its key stays where it has a comment, or is a name that a person gave. */
export const clear =
  (path: Path): Edit =>
  (document) =>
    (isClause(path) && !commentAt(document, path) ? remove(path) : setValue(path, null))(document)

export const moveUp =
  (path: Path, at: number): Edit =>
  (document) => {
    const list = nodeAt(document, path)
    if (isSeq(list)) list.items.splice(at - 1, 0, ...list.items.splice(at, 1))
  }

/** The clauses that name a calendar or a severity follow it. */
export const rename =
  (path: Path, name: string): Edit =>
  (document) => {
    const old = path.at(-1) ?? ''
    const pair = pairIn(nodeAt(document, path.slice(0, -1)), old)
    if (!isScalar(pair?.key)) return
    const renamed = (scalar: Scalar) => Object.assign(scalar, { value: name, source: name })
    renamed(pair.key)
    const users = path.length > 2 ? [] : path[0] === 'calendars' ? ['calendar', 'claimCalendar'] : ['cureSeverities']
    visit(document, {
      Pair(_, { key, value }) {
        if (!users.includes(keyOf(key))) return
        for (const item of itemsOf(value)) if (isScalar(item) && typedText(item) === old) renamed(item)
      },
    })
  }

/** Sets one part of a clock's target, which is written short, as "4h", for as long as it has only its time. */
export const setTargetPart =
  (path: Path, part: string, value: string): Edit =>
  (document) => {
    const old = nodeAt(document, path)
    const parts = isMap(old)
      ? old.items.map((pair) => [keyOf(pair.key), typedText(pair.value)])
      : [['within', typedText(old)]]
    const given = Object.entries({ ...Object.fromEntries(parts), [part]: value }).filter(([, text]) => text !== '')
    if (given.length === 0) return clear(path)(document)
    if (given.length === 1 && given[0]?.[0] === 'within') return setValue(path, given[0][1])(document)
    if (isMap(old)) return (value ? setValue([...path, part], value) : clear([...path, part]))(document)
    place(document, path, document.createNode(Object.fromEntries(given), { flow: true }))
  }
