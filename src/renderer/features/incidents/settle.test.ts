import { expect, test } from 'vitest'
import { utcText } from '../../../core/time.ts'
import { settlementOf } from './settle.ts'

const version = (text: string) => ({ text, author: 'ada', at: 5 })
const note = (id: string, text: string) => ({ id, at: 5, kind: 'note', title: 'Note', text, author: 'ada' })

function keepOlder(field: string, older: string, heads: Record<string, string[]> = { [field]: ['x', 'y'] }) {
  const conflict = { field, versions: [version('newer'), version(older)] }
  const timeline = [note('plain', 'newer'), note('forked', 'newer')]
  return settlementOf({ conflicts: [conflict], heads, timeline }, conflict, version(older))
}

test('a version, which is text, becomes the edit that made it', () => {
  const start = Date.UTC(2026, 10, 7, 3, 0, 12)
  expect([
    keepOlder('title', 'Cable'),
    keepOlder('owner', 'nobody'),
    keepOlder('status', 'open'),
    keepOlder('startedAt', utcText(start)),
  ]).toEqual([
    { edit: { field: 'title', value: 'Cable' } },
    { edit: { field: 'owner', value: null } },
    { edit: { field: 'status', value: 'open' } },
    { edit: { field: 'startedAt', value: start } },
  ])
})

test('a note is told from another with the same words', () => {
  expect(keepOlder('note', 'older', { plain: ['x'], forked: ['y', 'z'] })).toEqual({
    noteId: 'forked',
    text: 'older',
    at: 5,
  })
})

test("a ticket's conflict never edits the incident", () => {
  expect([keepOlder('severity', 'sev1', {}), keepOlder('status', 'open', { status: ['x'] })]).toEqual([null, null])
})
