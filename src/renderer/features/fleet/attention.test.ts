import { expect, test } from 'vitest'
import { attentionRows, nextInTrouble } from './attention.ts'
import { headlineOf } from './headline.ts'
import { aFinding, aNode } from './test-nodes.ts'

const faulty = (name: string, summary: string, since = 0) =>
  aNode(name, { state: 'critical', findings: [aFinding({ summary, since })] })
const unknown = aNode('lost', { state: 'unknown', unknownReason: 'No answer' })
const warm = aNode('warm', { state: 'warning', findings: [aFinding({ severity: 'warning', summary: 'Hot' })] })

test('lists the worst first, and the newest first among equals', () => {
  const rows = attentionRows([unknown, warm, aNode('fine'), faulty('old', 'ECC', 1), faulty('new', 'Xid', 2)], false)
  expect(rows.map((row) => row.names)).toEqual([['new'], ['old'], ['warm'], ['lost']])
})

test('folds one trouble on many nodes into a row as old as its first', () => {
  const nodes = Array.from({ length: 61 }, (_, at) => faulty(`n${at}`, '/lustre is hung', 100 - at))
  expect(attentionRows(nodes, false)).toMatchObject([{ summary: '/lustre is hung', remark: '61 nodes', since: 40 }])
})

test('leaves out nodes that are starting, and unknown ones under a banner', () => {
  expect(attentionRows([{ ...unknown, starting: true }], false)).toEqual([])
  expect(attentionRows([unknown, warm], true).map((row) => row.names)).toEqual([['warm']])
})

test('a muted fault does not speak for a node with a warning', () => {
  const muted = aFinding({ muted: { reason: 'Known', until: 1, author: 'ada', severity: 'critical' } })
  expect(attentionRows([{ ...warm, findings: [muted, ...warm.findings] }], false)).toMatchObject([{ summary: 'Hot' }])
})

test('steps through every listed node in both directions, and wraps', () => {
  const rows = attentionRows([faulty('a', 'Xid'), faulty('b', 'Xid'), warm], false)
  expect([undefined, 'a', 'b', 'warm', 'fine'].map((name) => nextInTrouble(rows, name, 1))).toEqual([
    'a',
    'b',
    'warm',
    'a',
    'a',
  ])
  expect([undefined, 'a', 'b'].map((name) => nextInTrouble(rows, name, -1))).toEqual(['warm', 'warm', 'a'])
  expect(nextInTrouble([], undefined, 1)).toBeUndefined()
})

test('a node with a warning is still usable only while its GPUs are read', () => {
  const remarks = [warm, { ...warm, unknownReason: 'nvidia-smi is slow' }].map(
    (node) => attentionRows([node], false)[0]?.remark,
  )
  expect(remarks).toEqual(['Still usable', 'GPUs not read'])
})

test('an unreachable node is as old as its finding, which outlasts a restart', () => {
  const node = aNode('gone', { state: 'unreachable', stateSince: 900, findings: [aFinding({ since: 100 })] })
  expect(headlineOf(node)?.since).toBe(100)
})
