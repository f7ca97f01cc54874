import { afterEach, beforeEach, expect, test } from 'vitest'
import { startTestEngine } from '../../../rig/engine.ts'
import { versionAt } from '../../core/contract/contract.ts'
import { EXAMPLE } from '../../core/contract/test-contract.ts'
import { rivalText } from '../../core/contract/version-record.ts'
import { clusterSettings } from '../../core/fleet/cluster.ts'
import { clusterSaved } from '../../core/fleet/cluster-record.ts'
import { contractVersions } from './versions.ts'

const clusterId = 'atlas'
const [JANUARY, JUNE] = [Date.UTC(2024, 0), Date.UTC(2024, 5)]

let engine: ReturnType<typeof startTestEngine>
beforeEach(async () => {
  engine = startTestEngine()
  for (const name of [clusterId, 'other']) {
    engine.books.record({ body: clusterSaved(name, clusterSettings.parse({ name, hosts: 'gpu-1' })) })
  }
  await engine.fleet.snapshot()
  engine.fleet.reload()
})
afterEach(() => engine.close())

const priced = (price: number) => EXAMPLE.replace('Hour: 20', `Hour: ${price}`)
const applied = () => contractVersions(engine.books.db, clusterId)
const listed = async () => (await engine.call('contract.versions', { clusterId })).versions
const save = (price: number, effectiveFrom: number, version?: { id: string; heads: string[] }) =>
  engine.call('contract.save', {
    clusterId,
    text: priced(price),
    effectiveFrom,
    corrects: version && { versionId: version.id, heads: version.heads },
  })

test('versions hold from their dates, keep their text as typed, and are numbered as saved', async () => {
  await save(25, JUNE)
  await save(20, JANUARY)
  expect(applied().map(({ number, text }) => [number, text])).toEqual([
    [2, priced(20)],
    [1, priced(25)],
  ])
  const prices = [JANUARY - 1, JUNE - 1, JUNE].map((at) => versionAt(applied(), at)?.contract.pricePerNodeHour)
  expect(prices).toEqual([undefined, 20, 25])
  expect(applied()[0]?.contract).toBe(applied()[0]?.contract)
  expect(contractVersions(engine.books.db, 'other')).toEqual([])
})

test('a wrong text, a time that is taken and an unknown version are refused, and nothing is saved', async () => {
  await save(20, JANUARY)
  await expect(save(-1, JUNE)).rejects.toThrow('Line 5, pricePerNodeHour: It must be at least 0.')
  await expect(save(25, JANUARY)).rejects.toThrow('Version 1 already holds from then')
  await expect(save(25, JUNE, { id: 'CON-NONE', heads: [] })).rejects.toThrow('no version CON-NONE')
  expect(await listed()).toMatchObject([{ text: priced(20), changed: null }])
})

test('two corrections of one text conflict, until a third has seen both', async () => {
  await save(20, JANUARY)
  const [first] = await listed()
  await save(21, JANUARY, first)
  expect(await listed()).toMatchObject([{ number: 1, text: priced(21), conflicts: [] }])
  await save(22, JUNE, first)
  const [torn] = await listed()
  expect(torn?.conflicts[0]?.versions.map(({ text }) => rivalText(text))).toEqual([priced(22), priced(21)])
  await save(21, JANUARY, torn)
  expect(await listed()).toMatchObject([{ text: priced(21), effectiveFrom: JANUARY, conflicts: [] }])
})

test('a withdrawn version stops applying, keeps its number, and can be restored', async () => {
  const { versionId } = await save(20, JANUARY)
  await save(25, JUNE)
  await expect(engine.call('contract.withdraw', { clusterId: 'other', versionId })).rejects.toThrow('no version')
  await engine.call('contract.withdraw', { clusterId, versionId })
  expect(applied().map(({ number }) => number)).toEqual([2])
  await save(20, JANUARY, (await listed())[0])
  expect(applied().map(({ number }) => number)).toEqual([1, 2])
})

test('a text from a newer Warroom is listed with its reason, and not applied', async () => {
  await save(20, JANUARY)
  const body = {
    type: 'contract.saved',
    clusterId,
    versionId: 'CON-NEW',
    text: `${EXAMPLE}freeHours: 6m`,
    effectiveFrom: JUNE,
  }
  engine.books.record({ body })
  expect((await listed()).map(({ unreadable }) => unreadable)).toEqual([
    null,
    expect.stringMatching(/^Line 26, freeHours/),
  ])
  expect(applied()).toHaveLength(1)
})

test("the first record is the cluster's earliest, whatever its kind", async () => {
  const firstRecordAt = async () => (await engine.call('contract.versions', { clusterId })).firstRecordAt
  const open = (incidentId: string, cluster: string, occurredAt: number) =>
    engine.books.record({
      body: { type: 'incident.opened', incidentId, clusterId: cluster, title: 'Down', nodes: [] },
      occurredAt,
    })
  await save(20, JANUARY)
  open('INC-A', 'other', JANUARY)
  open('INC-B', clusterId, JUNE)
  expect(await firstRecordAt()).toBe(JUNE)
})

test('a file opens with its mistakes, and an export is the text under a plain name', async () => {
  expect(await engine.call('contract.openFile', {})).toBeNull()
  engine.toOpen.push({ name: 'c.yaml', bytes: new TextEncoder().encode('\ufeffprovider: [') })
  expect(await engine.call('contract.openFile', {})).toEqual({ text: 'provider: [' })
  const text = EXAMPLE.replace('Example Cloud', '../Example/Cloud')
  await engine.call('contract.export', { clusterId, text })
  expect([...engine.saved]).toEqual([['contract-example-cloud.yaml', text]])
})
