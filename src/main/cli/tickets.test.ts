import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { startCli } from '../../../rig/cli.ts'
import { clusterSettings } from '../../core/fleet/cluster.ts'
import { clusterSaved } from '../../core/fleet/cluster-record.ts'
import { contractText } from '../../core/tickets/test-terms.ts'
import { saveContractVersion } from '../contract/versions.ts'
import { openIncident } from '../incidents/actions.ts'
import { openBooks } from '../store/books.ts'

const folder = mkdtempSync(join(tmpdir(), 'warroom-tickets-'))
afterAll(() => rmSync(folder, { recursive: true, force: true }))

const CONTRACT = contractText(`
calendars: { office: { hours: { mon-fri: ["09:00-17:00"] } } }
severities:
  sev1: { firstResponse: 15m }
  sev2: { calendar: office, firstResponse: 4h, resolution: { within: 48h, calendar: always } }
`).replace('UTC', 'America/New_York')

const run = (line: string) => startCli(folder, line.split(' '), line.startsWith('sla') ? CONTRACT : '').ended
const json = async (line: string) => JSON.parse((await run(`${line} --json`)).stdout)
const DUE = 'sla due --contract - --opened 2026-03-06T16:00'

test("sla due reads times in the contract's zone, and takes overlapping pauses once", async () => {
  const pauses = '--paused 2026-03-06T16:30/2026-03-09T10:00 --paused 2026-03-09T13:30Z/2026-03-09T15:00Z'
  expect(await json(`${DUE} --severity sev2 ${pauses}`)).toMatchObject({
    firstResponse: '2026-03-09T18:30:00Z',
    resolution: '2026-03-11T14:30:00Z',
  })
  expect(await json(`${DUE} --severity sev1`)).toMatchObject({
    firstResponse: '2026-03-06T21:15:00Z',
    resolution: null,
  })
}, 60_000)

test.each([
  ['--severity sev9', 'It has: sev1, sev2'],
  ['--severity sev1 --paused 2026-03-07/2026-03-06', 'ends before it starts'],
])(
  'sla due refuses %s',
  async (flags, cause) => {
    expect(await run(`${DUE} ${flags}`)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  },
  60_000,
)

test('a ticket goes from draft to fixed', async () => {
  const books = openBooks(folder)
  books.record({ body: clusterSaved('c', clusterSettings.parse({ name: 'atlas', hosts: 'gpu-1' })) })
  saveContractVersion(books, 'c', CONTRACT, 0)
  const incident = openIncident(books, { clusterId: 'c', title: 'GPU lost', nodes: ['gpu-1'] })
  books.db.close()

  expect((await run(`tickets draft ${incident} --may-take`)).stdout).toContain('You may reboot or take')
  expect(await json(`tickets file ${incident} --number SUP-1 --severity sev1 --at 2026-01-05T09:00`)).toMatchObject({
    filedAt: '2026-01-05T09:00:00Z',
    clocks: [{ state: 'overdue', breachedAt: '2026-01-05T09:15:00Z' }],
  })
  expect((await run('tickets reply sup-1 --channel chat --at 2026-01-05T09:10')).stdout).toContain('Met in 10 m')
  expect((await run('tickets escalate SUP-1')).stdout).toContain('Escalated to Product manager')
  await run('tickets fixed SUP-1')
  expect(await json('tickets list')).toMatchObject({ tickets: [{ number: 'SUP-1', status: 'fixed', owes: 'us' }] })
  expect(await run('tickets resume SUP-1')).toMatchObject({ status: 2, stderr: expect.stringContaining('not paused') })
}, 120_000)
