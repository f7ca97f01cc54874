import { readdirSync, readFileSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { startTestEngine } from '../../../rig/engine.ts'
import { presetOf, startFrom } from '../../core/contract/preset.ts'
import { readContract } from '../../core/contract/read.ts'
import { typedEntry } from '../../core/credit/api.ts'
import { isoTime } from '../../core/time.ts'
import { recordEntry } from '../credit/entries.ts'
import { monthOf } from '../credit/month.ts'
import { saveContractVersion } from './versions.ts'

const FOLDER = new URL('../../../resources/contracts/', import.meta.url)
const textOf = (file: string) => readFileSync(new URL(file, FOLDER), 'utf8').replaceAll('\r\n', '\n')

const engine = startTestEngine()
afterAll(() => engine.close())

test.each(readdirSync(FOLDER))('%s is dated and sourced, and takes the paid nodes', (file) => {
  const preset = presetOf(textOf(file))
  expect(preset.text).toMatch(/^# .+\n# .+\n#\n# As of \d{4}-\d\d-\d\d\. A starting point.*\n# Source: /)
  expect(readContract(preset.text).nodes).toBe(64)
  expect(startFrom(preset, 12)).toBe(preset.text.replace('nodes: 64', 'nodes: 12'))
})

let clusters = 0

/** One node's outages, an hour apart, in a month of 30 days in which it costs $14,400. */
function creditFor(file: string, seconds: number[], cause = 'unreachable'): number {
  const clusterId = `cluster-${clusters++}`
  const books = engine.books
  saveContractVersion(books, clusterId, textOf(file), Date.UTC(2026, 0))
  for (const [at, length] of seconds.entries()) {
    const from = Date.UTC(2026, 8, 10, at)
    const entry = { kind: 'outage', nodes: 'gpu-1', from: isoTime(from), to: isoTime(from + length * 1000), cause }
    recordEntry(books, clusterId, typedEntry.parse(entry), 'UTC')
  }
  return monthOf(books.db, clusterId, '2026-09', Date.UTC(2026, 9, 5)).credit.lower
}

test.each([
  [216, 0],
  [217, 1440],
  [432, 1440],
  [433, 4320],
  [2160, 4320],
  [2161, 14_400],
  [2400, 14_400],
])('AWS pays for an instance that is down %i minutes $%i', (minutes, credit) => {
  expect(creditFor('aws-instance.yaml', [minutes * 60])).toBe(credit)
})

test('one instance down is no regional outage', () => {
  expect(creditFor('aws-region.yaml', [40 * 3600])).toBe(0)
})

test('Tencent rounds six outages of 61 seconds up to 12 minutes, which misses 99.975%', () => {
  expect(creditFor('tencent-cvm.yaml', Array(6).fill(61))).toBe(1440)
  expect(creditFor('tencent-cvm.yaml', Array(5).fill(61))).toBe(0)
  expect(creditFor('tencent-cvm.yaml', Array(20).fill(59))).toBe(0)
})

test.each(readdirSync(FOLDER))('%s pays for a GPU dead for 40 hours only if negotiated', (file) => {
  expect(creditFor(file, [40 * 3600], 'gpu')).toBe(file === 'negotiated.yaml' ? 800 : 0)
})
