// The schema's objections, in plain words.
import type { z } from 'zod'
import { nearest } from './nearest.ts'
import { type ContractProblem, shown } from './problem.ts'
import { keysAt, type Path } from './shape.ts'

type Issue = z.core.$ZodIssue

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number, such as 20 or 99.5, with no unit or quotes',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'keys with values, indented below it',
  record: 'keys with values, indented below it',
}

function found(input: unknown): string {
  if (Array.isArray(input)) return 'a list'
  return typeof input === 'object' ? 'a set of keys' : shown(input)
}

function bound(word: string, origin: string, limit: number | bigint): string {
  const figure = limit.toLocaleString('en')
  if (origin === 'string') return `It must have ${word} ${figure} characters.`
  return origin === 'array' ? `The list must have ${word} ${figure}.` : `It must be ${word} ${figure}.`
}

/** Used where a clause has no message of its own. */
export const plainWords: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      return `It takes ${KINDS[issue.expected] ?? issue.expected}, but has ${found(issue.input)}.`
    case 'invalid_value':
      return `It takes one of ${issue.values.join(', ')}, but has ${found(issue.input)}.`
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return 'It must not be empty.'
      return bound(issue.inclusive ? 'at least' : 'more than', issue.origin, issue.minimum)
    case 'too_big':
      return bound(issue.inclusive ? 'at most' : 'less than', issue.origin, issue.maximum)
    case 'invalid_format':
      return `${shown(issue.input)} is not ${issue.format === 'email' ? 'an e-mail address' : `a valid ${issue.format}`}.`
    default:
      return `It cannot be ${found(issue.input)}.`
  }
}

function unknownKey(key: string, path: Path): string {
  if (/^[^:\s]+:\S/.test(key)) return 'Put a space after the colon.'
  if (/^\d+$/.test(key)) return 'A comma ends a value here. Write decimals with a point, as 99.5.'
  if (/^\s/.test(key)) return 'This key is indented with no-break spaces. Type ordinary ones.'
  const known = keysAt(path)
  const meant = nearest(key, known)
  if (meant) return `This key is not known. Did you mean "${meant}"?`
  if (path.length > 0 && keysAt(path.slice(0, -1)).includes(key)) return 'This key is indented too far.'
  const home = known.find((parent) => keysAt([...path, parent]).includes(key))
  if (home) return `This key belongs under "${home}". Indent it there.`
  return `This key is not known. The keys here are ${known.join(', ')}.`
}

/** A branch of a union that got past the kind of value is the one that was meant. */
const wasMeant = (branch: Issue[]) =>
  !branch.some(
    ({ code, path }) => path.length === 0 && ['invalid_type', 'invalid_union', 'invalid_value'].includes(code),
  )

type Cause = Omit<ContractProblem, 'line'>

export function causesOf(issues: Issue[], base: Path = []): Cause[] {
  const unknown = issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => ({ key, parent: [...base, ...(issue.path as Path)] }))
      : [],
  )
  const misspelt = new Set(
    unknown.slice(0, 100).map(({ key, parent }) => String([...parent, nearest(key, keysAt(parent))])),
  )
  const others = issues.flatMap((issue): Cause[] => {
    const path = [...base, ...(issue.path as Path)]
    if (issue.code === 'unrecognized_keys') return []
    if (issue.code === 'invalid_key') return [{ path, cause: issue.issues[0]?.message ?? issue.message }]
    if (['invalid_type', 'invalid_union', 'invalid_value'].includes(issue.code)) {
      if (issue.input === null) return [{ path, cause: 'It has no value. Give it one, or remove it.' }]
      if (issue.input === undefined)
        return misspelt.has(String(path)) ? [] : [{ path, cause: 'This is missing, and must be given.' }]
    }
    const meant = issue.code === 'invalid_union' ? issue.errors.find(wasMeant) : undefined
    return meant ? causesOf(meant, path) : [{ path, cause: issue.message }]
  })
  const strangers = unknown
    .slice(0, 100)
    .map(({ key, parent }) => ({ path: [...parent, key], cause: unknownKey(key, parent) }))
  return [...strangers, ...others]
}
