import fc from 'fast-check'
import { expect, test } from 'vitest'
import { expandHosts } from './expand.ts'
import { foldHosts } from './fold.ts'

test('folds several dimensions and keeps padding', () => {
  const names = [1, 2, 3, 4].flatMap((rack) => [1, 2, 3, 4, 5, 6, 7, 8, 9].map((slot) => `n${rack}c0${slot}`))
  expect(foldHosts(names)).toBe('n[1-4]c[01-09]')
  expect(foldHosts(['listserv01', 'listserv3', 'listserv3'])).toBe('listserv[3,01]')
  expect(foldHosts([])).toBe('')
})

test('expanding a folded list gives the same names', () => {
  const name = fc.stringMatching(/^[ab019][ab0129s.%:-]{0,5}$/)
  fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 1, maxLength: 60, size: 'max' }), (names) => {
      expect(expandHosts(foldHosts(names)).sort()).toEqual(names.toSorted())
    }),
    { seed: 3 },
  )
})

test('folds a large ragged grid', () => {
  const names = Array.from({ length: 100_000 }, (_, i) => `r${i % 317}n${Math.floor(i / 317)}`)
  expect(foldHosts(names)).toBe('r[145-316]n[0-314],r[0-144]n[0-315]')
})

test.each(['', 'a b', 'a,b', 'n[1-2]', '-x', '$(id)'])('refuses the name %j', (name) => {
  expect(() => foldHosts(['good', name])).toThrow('(name 2)')
})

test('refuses over 100,000 names', () => {
  expect(() => foldHosts(Array.from({ length: 100_001 }, (_, i) => `n${i}`))).toThrow('over 100,000')
})
