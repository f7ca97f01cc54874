import { expect, test } from 'vitest'
import { sentEarlyWarning } from './sent-early.ts'

const warning = (typed) => sentEarlyWarning(typed, Date.parse('2026-11-07T10:00:30Z'), Date.parse('2026-11-07T12:00Z'))

test('warns of a time before the start, also where it is read as yesterday', () => {
  expect(warning('03:00')).toBe(
    'That is 7 h 0 min before the incident began, at 2026-11-07 10:00:30 UTC. Is it in UTC?',
  )
  expect(warning('13:00')).toContain('21 h 0 min before')
})

test.each(['', '1', '2026-13-45', '10:00', '11:30'])('says nothing of "%s"', (typed) => {
  expect(warning(typed)).toBeNull()
})
