// The history's rules, on a real store.
import { afterEach, beforeEach, expect, test } from 'vitest'
import { startTestEngine } from '../../../rig/engine.ts'
import { inventories, inventoryId } from '../../core/hardware/inventory.ts'
import { noticeMaker } from '../../core/hardware/notices.ts'
import { readDoc } from '../store/documents.ts'
import { allOffences } from './known-offences.ts'
import { earlierFaults, earlierOfIncident, gpuHistory, overview } from './queries.ts'

const DAY = 86_400_000
const day = (count) => Date.UTC(2026, 10, 1) + count * DAY
let engine
let db

beforeEach(() => {
  engine = startTestEngine()
  db = engine.books.db
})
afterEach(() => engine.close())

const gpu = (letter) => ({ uuid: `GPU-${letter}`, serial: `serial-${letter}` })

/** Each letter is a card in its slot, and a dash is a slot that does not answer. */
function see(at, node, bootId, letters, more) {
  const gpus = [...letters].flatMap((letter, slot) =>
    letter === '-' ? [] : { ...gpu(letter), pciBusId: `0000:0${slot}:00.0`, model: 'H100' },
  )
  const body = { type: 'hardware.seen', clusterId: 'atlas', node, bootId, instanceId: null, gpus, ...more }
  engine.books.record({ body, occurredAt: day(at) })
}

function fail(from, to, node, bootId, named, more) {
  const key = { clusterId: 'atlas', node, bootId, check: 'xid', device: 'd', ...more }
  const opened = { type: 'observation.opened', severity: 'critical', summary: 'Xid 79', evidence: '', gpus: [named] }
  engine.books.record({ body: { ...opened, ...key }, occurredAt: day(from) })
  if (to !== null) engine.books.record({ body: { type: 'observation.closed', ...key }, occurredAt: day(to) })
}

const notices = (at, node, clusterId = 'atlas') =>
  noticeMaker(
    allOffences(db),
    day(at),
  )(readDoc(db, inventories, inventoryId(clusterId, node))).map(({ check, severity }) => `${check} ${severity}`)

test('a reboot that cures a card, at once or at the second try, is no hand-back', () => {
  see(0, 'n1', 'b1', 'ab')
  fail(1, 2, 'n1', 'b1', gpu('a'))
  see(2, 'n1', 'b2', '-b')
  see(3, 'n1', 'b3', 'ab')
  expect(notices(3, 'n1')).toEqual([])
})

test('nor is it where the card had failed before it was ever seen', () => {
  fail(0, 2, 'n1', 'b1', gpu('a'))
  see(1, 'n1', 'b1', '-b')
  see(2, 'n1', 'b2', 'ab')
  expect(notices(2, 'n1')).toEqual([])
})

test('replacing the faulty card is information, and its return is a warning', () => {
  see(0, 'n1', 'b1', 'ab')
  fail(1, 2, 'n1', 'b1', gpu('a'))
  see(2, 'n1', 'b2', 'cd')
  expect(notices(2, 'n1')).toEqual(['swapped info'])
  expect(notices(4, 'n1')).toEqual([])
  see(5, 'n1', 'b3', 'ab')
  expect(notices(5, 'n1')).toEqual(['handed-back warning', 'swapped warning'])
})

test('a new instance that has the same faulty card has handed it back', () => {
  see(0, 'n1', 'b1', 'ab', { instanceId: 'i-1' })
  fail(1, 2, 'n1', 'b1', gpu('a'))
  see(2, 'n1', 'b2', 'ab', { instanceId: 'i-2' })
  expect(notices(2, 'n1')).toEqual(['handed-back warning'])
})

test('a card is followed into another cluster by its serial alone, but one machine under two names is not', () => {
  fail(1, 2, 'n1', 'b1', { uuid: null, serial: 'serial-a' })
  see(1.5, 'alias', 'b1', 'ab')
  see(9, 'm7', 'b9', 'za', { clusterId: 'borealis' })
  expect(notices(9, 'alias')).toEqual([])
  expect(notices(9, 'm7', 'borealis')).toEqual(['handed-back warning'])
  expect(gpuHistory(db, 'serial-a')).toMatchObject({
    uuid: 'GPU-a',
    faultCount: 1,
    stays: [{ node: 'm7' }, { node: 'alias' }],
  })
})

test('two monitors that see one swap tell it once', () => {
  see(0, 'n1', 'b1', 'ab')
  see(2.001, 'n1', 'b2', 'ac')
  see(2, 'n1', 'b2', 'ac')
  expect(overview(db, 'atlas', '').swaps).toMatchObject([{ at: day(2), removed: [gpu('b')], added: [gpu('c')] }])
})

test('ranks by distinct faults: two checks, or a fault that outlasts a reboot, count once', () => {
  see(0, 'n1', 'b1', 'abc')
  fail(1, 2, 'n1', 'b1', gpu('a'))
  fail(1.001, 2, 'n1', 'b1', gpu('a'), { check: 'gpu-lost' })
  fail(2, 3, 'n1', 'b2', gpu('a'), { check: 'gpu-missing' })
  fail(20, null, 'n2', 'b5', gpu('a'))
  fail(30, 31, 'n1', 'b3', gpu('b'))
  fail(40, 41, 'n1', 'b4', gpu('c'), { check: 'fabric' })
  const { gpus, nodes } = overview(db, 'atlas', '')
  expect(gpus).toMatchObject([
    { serial: 'serial-a', faults: 2, places: [{ node: 'n1' }, { node: 'n2' }] },
    { serial: 'serial-b', faults: 1 },
  ])
  expect(nodes).toMatchObject([
    { node: 'n1', faults: 3, gpus: 2 },
    { node: 'n2', faults: 1 },
  ])
  expect(earlierFaults(db, gpu('a'), { at: day(20), bootId: 'b5' })).toMatchObject([{ at: day(1), until: day(3) }])
  expect(earlierFaults(db, gpu('a'), { at: day(2), bootId: 'b2' })).toEqual([])
  expect(overview(db, 'atlas', 'SERIAL-C').gpus).toMatchObject([{ uuid: 'GPU-c', faults: 0, last: null }])
  expect(() => gpuHistory(db, 'serial-z')).toThrow('has been seen')
})

test("an incident goes by its GPU's latest fault, and one that outlasts a reboot is not a second", () => {
  const listed = (at, bootId) => ({ at: day(at), node: 'n1', bootId, gpus: [gpu('a')] })
  const phrase = (faults, until = null) => earlierOfIncident(db, { faults, until })?.phrase
  fail(1, 1.1, 'n1', 'b1', gpu('a'))
  fail(1.1, 1.2, 'n1', 'b2', gpu('a'))
  const first = [listed(1, 'b1'), listed(1.1, 'b2')]
  expect(phrase(first)).toBeUndefined()
  fail(1.5, 1.6, 'n1', 'b3', gpu('a'))
  const reopened = [...first, listed(1.5, 'b3')]
  expect(phrase(reopened)).toBe('Second fault in a day')
  fail(4, null, 'n1', 'b3', gpu('a'))
  expect(phrase(reopened)).toBe('Third fault in 3 days')
  expect(phrase(reopened, day(2))).toBe('Second fault in a day')
})
