import { expect, test } from 'vitest'
import {
  clear,
  commentAt,
  type Edit,
  edited,
  hasAliases,
  moveUp,
  remove,
  rename,
  setList,
  setTargetPart,
  setValue,
} from './edit.ts'
import { readContract } from './read.ts'
import { EXAMPLE } from './test-contract.ts'
import { parseYaml } from './yaml-text.ts'

const TIDY = edited(EXAMPLE, () => {})
const after = (...edits: Edit[]) => edits.reduce(edited, TIDY)
const comments = (text: string) => text.match(/#.*/g)

test('a change touches its own line only, and every comment survives', () => {
  const text = after(setValue(['timeZone'], 'UTC'))
  expect(text).toBe(TIDY.replace('America/New_York', 'UTC'))
  expect(comments(text)).toEqual(comments(EXAMPLE))
})

test.each([
  [['nodes'], 64],
  [['timeZone'], 'America/New_York'],
  [['availability', 'rounding'], 'exact'],
  [['availability', 'tiers', 0, 'below'], 99.5],
])('%j keeps its place and comment when it is emptied and typed again', (path, value) => {
  expect(after(clear(path), setValue(path, value))).toBe(TIDY)
})

test('a clause comes with its first value, and goes with its last', () => {
  const path = ['exitRight', 'badMonths', 'count']
  expect(after(setValue(path, 3))).toBe(`${TIDY}exitRight:\n  badMonths:\n    count: 3\n`)
  expect(after(setValue(path, 3), clear(path))).toBe(TIDY)
})

test('a contract can be built up from nothing', () => {
  const values = { pricePerNodeHour: 2, nodes: 1, provider: 'A', timeZone: 'UTC', currency: 'EUR' }
  const edits = Object.entries(values).map(([key, value]) => setValue([key], value))
  expect(readContract(edits.reduce(edited, ''))).toEqual(values)
})

test.each(['a: b # c', '007', 'null', '*x', '[1', 'line\nbreak'])('%j stays text', (text) => {
  expect(readContract(after(setValue(['provider'], text))).provider).toBe(text)
})

test('the items that stay in a list keep their comments', () => {
  const path = ['calendars', 'office', 'holidays']
  const text = edited(
    EXAMPLE.replace(' [2026-11-26]', '\n      - 2026-11-26 # Thanksgiving'),
    setList(path, ['2026-07-03', '2026-11-26']),
  )
  expect(readContract(text).calendars?.office?.holidays).toEqual(['2026-07-03', '2026-11-26'])
  expect(commentAt(parseYaml(text), [...path, 1])).toBe('Thanksgiving')
})

test('what names a calendar or a severity follows its new name', () => {
  const contract = readContract(
    after(
      setValue(['exitRight'], { curePeriod: '7d', cureSeverities: ['sev1', 'sev2'] }),
      rename(['calendars', 'office'], 'desk'),
      rename(['severities', 'sev1'], '1'),
    ),
  )
  expect(Object.keys(contract.calendars ?? {})).toEqual(['desk'])
  expect(contract.severities?.sev2?.calendar).toBe('desk')
  expect(contract.exitRight?.cureSeverities).toEqual(['1', 'sev2'])
})

test('a target is written long only while it has rules of its own', () => {
  const path = ['severities', 'sev2', 'resolution']
  const long = setTargetPart(path, 'calendar', 'always')
  expect(after(long)).toContain('resolution: { within: 24h, calendar: always }')
  expect(after(long, setTargetPart(path, 'within', ''), setTargetPart(path, 'within', '24h'))).toBe(after(long))
  expect(after(long, setTargetPart(path, 'calendar', ''))).toBe(TIDY)
  expect(readContract(after(setTargetPart(path, 'within', ''))).severities?.sev2?.resolution).toBeUndefined()
})

test('items are moved and removed', () => {
  const tiers = ['availability', 'tiers']
  const credits = (text: string) => readContract(text).availability?.tiers.map(({ credit }) => credit)
  expect(credits(after(moveUp(tiers, 1)))).toEqual([25, 10])
  expect(credits(after(remove([...tiers, 0])))).toEqual([25])
  expect(credits(after(remove([...tiers, 0]), remove([...tiers, 0])))).toEqual([])
})

test('aliases are noticed', () => {
  expect([EXAMPLE, 'a: &x 1\nb: *x'].map((text) => hasAliases(parseYaml(text)))).toEqual([false, true])
})
