import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { startTestEngine } from '../../../rig/engine.ts'
import { clusterSettings } from '../../core/fleet/cluster.ts'
import { clusterSaved } from '../../core/fleet/cluster-record.ts'
import { contractText } from '../../core/tickets/test-terms.ts'
import { saveContractVersion } from '../contract/versions.ts'
import { ticketDraft } from './drafts.ts'
import { clockNotifier } from './notifier.ts'
import { ticketNamed } from './queries.ts'

const MINUTE = 60_000
const clusterId = 'atlas'
const terms = (firstResponse: string) =>
  contractText(`severities: { sev1: { firstResponse: ${firstResponse} } }
support: { email: help@example.com, warnBefore: 5m }
escalation: [{ role: Duty manager, contact: Dana <dana@example.com>, onBreach: any }]`)
const human = { kind: 'reply', from: 'provider', channel: 'phone' } as const

let engine: ReturnType<typeof startTestEngine>

beforeEach(async () => {
  engine = startTestEngine()
  engine.books.record({ body: clusterSaved(clusterId, clusterSettings.parse({ name: 'atlas', hosts: 'gpu-[1-4]' })) })
  await engine.fleet.snapshot()
  engine.fleet.reload()
})
afterEach(() => engine.close())

const sign = (firstResponse = '15m', from = 0) =>
  saveContractVersion(engine.books, clusterId, terms(firstResponse), from)

async function file(number: string, minutesAgo = 0) {
  const { incidentId } = await engine.call('incidents.open', { clusterId, title: 'GPU lost', nodes: [] })
  const at = Date.now() - minutesAgo * MINUTE
  const { ticketId } = await engine.call('tickets.file', {
    clusterId,
    incidentId,
    at,
    filing: { number, severity: 'SEV1' },
  })
  const shown = async () => (await engine.call('tickets.ofIncident', { clusterId, incidentId })).tickets[0]
  return { incidentId, at, shown, ids: { clusterId, ticketId } }
}

function faultyGpu(incidentId: string, node: string) {
  const gpus = [{ index: 3, uuid: 'GPU-abc', serial: '1654123008417', pciBusId: '0000:5d:00.0', model: 'H100' }]
  const evidence = 'NVRM: Xid (PCI:0000:5d:00): 79, GPU has fallen off the bus.'
  const about = { check: 'xid', device: 'GPU-abc', summary: 'GPU 3 fell off the bus', action: '', switch: null }
  const fault = { ...about, node, bootId: 'boot-1', evidence, shared: false, gpus }
  engine.books.record({
    body: { type: 'incident.fault', incidentId, fault },
    occurredAt: Date.parse('2026-01-10T02:00:12Z'),
  })
}

test('a draft has the times, ids, raw lines, steps tried, earlier tickets and evidence', async () => {
  sign()
  faultyGpu((await file('SUP-OLD')).incidentId, 'gpu-1')
  const { incidentId } = await engine.call('incidents.open', { clusterId, nodes: [] })
  faultyGpu(incidentId, 'gpu-2')
  await engine.call('incidents.note', { clusterId, incidentId, text: 'Rebooted, still 7 GPUs' })
  const identity = { instanceId: 'i-0abc', bootId: 'boot-1', kernel: null, driver: '590.48', gpus: [] }
  const started = { captureId: 'c', clusterId, incidentId, node: 'gpu-2', names: ['kernel.log'], identity, dueAt: 0 }
  const kept = { sha256: 'a'.repeat(64), size: 1 }
  const item = { name: 'kernel.log', outcome: 'complete', reason: null, detail: '', command: null, file: kept }
  engine.books.record({ body: { type: 'evidence.started', ...started } })
  engine.books.record({ body: { type: 'evidence.kept', captureId: 'c', item } })

  const draft = await engine.call('tickets.draft', { clusterId, incidentId })
  expect(draft).toMatchObject({ to: 'help@example.com', subject: `gpu-2: GPU 3 fell off the bus [${incidentId}]` })
  for (const part of [
    'Started: 2026-01-10 02:00:12 UTC',
    'instance id i-0abc, boot id boot-1, driver 590.48',
    'serial 1654123008417, UUID GPU-abc',
    'NVRM: Xid (PCI:0000:5d:00): 79',
    'Rebooted, still 7 GPUs',
    '1654123008417: SUP-OLD',
    `gpu-2/kernel.log: complete, SHA-256 ${kept.sha256}`,
  ]) {
    expect(draft.body).toContain(part)
  }
  expect(ticketDraft({ ...engine.books, simulated: true }, incidentId, null).subject).toContain('Simulated')
})

test('a draft and an escalation tell of the reboot, the fault after it and the latest boot', async () => {
  sign()
  const { incidentId, ids } = await file('SUP-1', 60)
  faultyGpu(incidentId, 'gpu-2')
  const record = (body, time) => engine.books.record({ body, occurredAt: Date.parse(`2026-01-10T${time}Z`) })
  const node = { clusterId, node: 'gpu-2', bootId: 'boot-2' }
  const cards = { newInstanceId: null, answering: 8, removed: [], added: [] }
  record({ type: 'reboot.seen', ...node, incidentId, rebooted: true, ...cards }, '02:30')
  const [{ at, ...fault }] = (await engine.call('incidents.show', { clusterId, incidentId })).faults
  record({ type: 'incident.fault', incidentId, fault: { ...fault, bootId: 'boot-2', evidence: 'Xid again' } }, '03:00')
  await engine.call('incidents.note', { clusterId, incidentId, text: 'Between us' })
  const draft = () => engine.call('tickets.draft', { clusterId, incidentId })
  const escalation = await engine.call('tickets.draftEscalation', { ...ids, step: 0 })
  for (const { body } of [await draft(), escalation]) {
    expect(body).toContain('02:00:12 UTC  gpu-2: GPU 3 fell off the bus (boot id boot-1)')
    expect(body).toContain('03:00:00 UTC  gpu-2: GPU 3 fell off the bus (after a reboot, boot id boot-2)')
    expect(body).toContain('What we have tried\n  2026-01-10 02:30:00 UTC  Rebooted: gpu-2. 8 GPUs answered')
    expect(body).toContain('gpu-2: boot id boot-2\n    Earlier in this incident: boot id boot-1')
  }
  expect(escalation.body).not.toContain('Between us')
  expect(await draft()).toMatchObject({ startedAt: at, notes: [expect.stringContaining('Between us')] })
  record({ type: 'hardware.seen', ...node, bootId: 'boot-3', instanceId: null, gpus: [] }, '04:00')
  expect((await draft()).body).toMatch(/gpu-2: boot id boot-3[\s\S]*Xid again/)
})

test.each([
  ['gpu-hang', [], 'GPU 0: serial S-0, UUID GPU-0'],
  ['ssh-timeout', [], 'GPU 0: serial S-0, UUID GPU-0'],
  ['ssh-timeout', ['gpu-2', 'gpu-3', 'gpu-4'], 'GPU serials: S-0'],
  ['mount-hang', [], undefined],
])('a draft for %s takes serials from the evidence where they matter (also on %j)', async (check, nodes, line) => {
  const { incidentId } = await engine.call('incidents.open', { clusterId, nodes })
  const words = { device: '', summary: 'It hangs', action: '', evidence: '', switch: null, shared: false }
  const fault = { ...words, node: 'gpu-1', bootId: 'b', check, gpus: [] }
  engine.books.record({ body: { type: 'incident.fault', incidentId, fault } })
  const gpu = { index: 0, uuid: 'GPU-0', serial: 'S-0', pciBusId: null, model: null, vbios: null, answering: false }
  const identity = { instanceId: null, bootId: 'b', kernel: null, driver: null, gpus: [gpu] }
  const started = { captureId: 'c', clusterId, incidentId, node: 'gpu-1', names: [], identity, dueAt: 0 }
  engine.books.record({ body: { type: 'evidence.started', ...started } })
  const { body } = await engine.call('tickets.draft', { clusterId, incidentId })
  expect(/GPU.*S-0.*/.exec(body)?.[0]).toBe(line)
})

test('a long e-mail goes by the clipboard, and only https links open', async () => {
  const body = 'line\n'.repeat(500)
  expect(await engine.call('tickets.mail', { to: 'a@example.com', subject: 'Help', body })).toEqual({ copied: true })
  expect(engine.copied).toEqual([body])
  await expect(engine.call('tickets.openLink', { link: 'http://example.com' })).rejects.toThrow('https')
  expect(engine.links).toEqual([expect.stringMatching(/^mailto:a@example.com\?subject=Help/)])
})

test('a ticket works with no contract, and gets clocks when one is entered', async () => {
  const { shown, ids } = await file('SUP-1')
  expect(await shown()).toMatchObject({ clocks: [], unclocked: 'There is no contract, so no clock runs.' })
  expect(await engine.call('tickets.urgent', { clusterId })).toEqual({ urgent: null, support: null })
  sign()
  await engine.call('tickets.correct', { ...ids, filing: { number: 'SUP-1', severity: 'sev1' } })
  expect((await shown())?.clocks).toHaveLength(1)
})

test('clocks follow a correction of their contract version, and not a later version', async () => {
  const versionId = sign()
  const { shown, at } = await file('SUP-1', 5)
  sign('1m', Date.now())
  expect((await shown())?.clocks[0]?.dueAt).toBe(at + 15 * MINUTE)
  saveContractVersion(engine.books, clusterId, terms('30m'), 0, { versionId, heads: [] })
  expect((await shown())?.clocks[0]?.dueAt).toBe(at + 30 * MINUTE)
})

test('an entry can be corrected and withdrawn, and so can the ticket', async () => {
  sign()
  const { shown, ids, at, incidentId } = await file('SUP-1', 60)
  await engine.call('tickets.log', { ...ids, entry: human })
  expect((await shown())?.clocks[0]?.state).toBe('missed')
  const entryId = (await shown())?.entries[0]?.id
  await engine.call('tickets.log', { ...ids, entryId, entry: human, at: at + MINUTE })
  expect(await shown()).toMatchObject({ clocks: [{ state: 'met' }], entries: [{ id: entryId }], conflicts: [] })
  const { timeline } = await engine.call('incidents.show', { clusterId, incidentId })
  expect(timeline.map(({ title }) => title)).toContain('The provider replied by telephone')
  await engine.call('tickets.withdraw', { ...ids, entryId })
  expect((await shown())?.clocks[0]?.state).toBe('overdue')
  await engine.call('tickets.withdraw', ids)
  expect(await shown()).toBeUndefined()
  expect((await engine.call('tickets.board', { clusterId })).rows).toEqual([])
})

test('two corrections of one version are a conflict, until the next', async () => {
  const { shown, ids, incidentId } = await file('SUP-1')
  const supersedes = ticketNamed(engine.books.db, 'sup-1').heads[ids.ticketId]
  for (const number of ['SUP-2', 'SUP-3']) {
    const filing = { number, link: null, severity: null, text: '' }
    engine.books.record({ body: { type: 'ticket.filed', ...ids, incidentId, filing }, supersedes })
  }
  expect((await shown())?.conflicts[0]?.versions).toHaveLength(2)
  await engine.call('tickets.correct', { ...ids, filing: { number: 'SUP-2' } })
  expect(await shown()).toMatchObject({ number: 'SUP-2', conflicts: [] })
})

test("a withdrawal does not hide a colleague's correction", async () => {
  const { shown, ids, incidentId } = await file('SUP-1')
  const supersedes = ticketNamed(engine.books.db, 'SUP-1').heads[ids.ticketId]
  await engine.call('tickets.correct', { ...ids, filing: { number: 'SUP-2' } })
  engine.books.record({ body: { type: 'ticket.filed', ...ids, incidentId, filing: null }, supersedes })
  expect(await shown()).toMatchObject({ number: 'SUP-2', conflicts: [{ versions: [{}, { text: 'withdrawn' }] }] })
  await engine.call('tickets.withdraw', ids)
  expect(await shown()).toBeUndefined()
})

test('refuses what cannot have happened', async () => {
  sign()
  const { ids, at, incidentId, shown } = await file('SUP-1', 10)
  await expect(engine.call('tickets.log', { ...ids, entry: human, at: at - 5 * MINUTE })).rejects.toThrow('before')
  await expect(engine.call('tickets.log', { ...ids, entry: human, at: at + 60 * MINUTE })).rejects.toThrow('future')
  await expect(engine.call('tickets.log', { ...ids, entry: { kind: 'reopened' } })).rejects.toThrow('was open')
  await expect(engine.call('tickets.log', { ...ids, entry: { kind: 'severity', severity: 'P1' } })).rejects.toThrow(
    'It has: sev1',
  )
  await expect(engine.call('tickets.file', { clusterId, incidentId, filing: { number: 'SUP-1' } })).rejects.toThrow(
    'already',
  )
  expect((await shown())?.entries).toEqual([])
})

test('the board says who owes the move, and the ladder drafts its message', async () => {
  sign()
  await file('FRESH')
  const late = await file('LATE', 60)
  await engine.call('tickets.log', { ...(await file('FIXED')).ids, entry: { kind: 'fixed' } })
  await engine.call('tickets.log', { ...(await file('DONE')).ids, entry: { kind: 'closed' } })
  const { rows } = await engine.call('tickets.board', { clusterId })
  expect(rows.map(({ number, owes }) => `${number} ${owes}`)).toEqual([
    'FIXED us',
    'LATE provider',
    'FRESH provider',
    'DONE nobody',
  ])
  const { urgent } = await engine.call('tickets.urgent', { clusterId })
  expect(urgent).toMatchObject({ incidentId: late.incidentId, escalateTo: { role: 'Duty manager' } })
  const message = await engine.call('tickets.draftEscalation', { ...late.ids, step: 0 })
  expect(message.to).toBe('dana@example.com')
  expect(message.body).toMatch(/Targets missed\n {2}First human reply \(15 m, round the clock\): due .* not met/)
})

test('a ticket follows its incident into a merge', async () => {
  const { incidentId } = await file('SUP-1')
  const into = (await engine.call('incidents.open', { clusterId, nodes: [] })).incidentId
  await engine.call('incidents.merge', { clusterId, incidentId, into })
  expect((await engine.call('tickets.ofIncident', { clusterId, incidentId: into })).tickets).toHaveLength(1)
  expect((await engine.call('tickets.board', { clusterId })).rows[0]?.incidentId).toBe(into)
})

function listen() {
  const titles: string[] = []
  return { titles, check: clockNotifier(engine.books, { notify: (title) => void titles.push(title) }) }
}

test('warns and reports a breach once each, across a restart', async () => {
  sign()
  const { at } = await file('SUP-1')
  const [first, restarted] = [listen(), listen()]
  first.check(at + 9 * MINUTE)
  expect(first.titles).toEqual([])
  for (const minutes of [10, 11, 15]) first.check(at + minutes * MINUTE)
  for (const minutes of [15, 16, 17]) restarted.check(at + minutes * MINUTE)
  first.check(at + 20 * MINUTE)
  expect(first.titles).toEqual(['SUP-1: first human reply due soon'])
  expect(restarted.titles).toEqual(['SUP-1: first human reply missed'])
})

test('many breaches during sleep make one notification, and closed tickets none', async () => {
  sign()
  for (const number of ['A', 'B', 'C', 'D']) await file(number)
  await engine.call('tickets.log', { ...(await file('OLD', 9000)).ids, entry: { kind: 'closed' } })
  const { titles, check } = listen()
  check(Date.now() + 600 * MINUTE)
  expect(titles).toEqual(['Ticket clocks: 4 missed, 0 due soon'])
})

test('the engine reports a breach by itself, with no warning after the fact', async () => {
  sign()
  await file('SUP-1', 60)
  await vi.waitFor(
    () => expect(engine.notifications).toMatchObject([{ title: 'SUP-1: first human reply missed' }]),
    10_000,
  )
})

test('the board says when an open ticket has outlasted its incident', async () => {
  const { incidentId } = await file('SUP-1')
  const rows = async () => (await engine.call('tickets.board', { clusterId })).rows
  expect(await rows()).toMatchObject([{ incidentResolved: false }])
  await engine.call('incidents.edit', { clusterId, incidentId, edit: { field: 'status', value: 'resolved' } })
  expect(await rows()).toMatchObject([{ incidentResolved: true, owes: 'provider' }])
})
