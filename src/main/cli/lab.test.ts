// Every condition of an outside lab of OpenSSH servers that replay a real H100. WARROOM_LAB names its program.
import { execFile } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startCli } from '../../../rig/cli.ts'

/** The worst finding's severity and check, and how many GPUs are read. */
const VERDICTS = {
  'off-the-bus': 'critical xid 7',
  'gpu-missing': 'critical gpu-missing 7',
  ecc: 'critical ecc 8',
  'remap-failure': 'critical row-remap 8',
  'fabric-stuck': 'critical fabric 8',
  'driver-mismatch': 'critical driver-mismatch 0',
  'nvlink-down': 'critical nvlink 8',
  'ib-down': 'critical port-down 8',
  'power-brake': 'critical power-brake 8',
  'pcie-x8': 'warning pcie 8',
  'ib-slow': 'warning port-slow 8',
  'memory-held': 'warning memory-held 8',
  'disk-full': 'critical disk 8',
  'smi-hang': 'critical gpu-hang 0',
  'mount-hang': 'critical mount-hang 8',
  down: 'critical ssh-refused 0',
  frozen: 'critical ssh-timeout 0',
  'log-restricted': 'none 8',
  idle: 'none 8',
  'power-cap': 'none 8',
  mig: 'none 8',
  'slow-smi': 'none 8',
  'noisy-login': 'none 8',
  'app-xid': 'info xid 8',
  'old-driver': 'warning drift 8',
}
const CONDITIONS = Object.keys(VERDICTS)
const nodeWith = (condition) => `gpu-${String(CONDITIONS.indexOf(condition) + 1).padStart(3, '0')}`

function verdictOf({ findings, gpus }) {
  // The lab's nodes have this machine's own disks and memory.
  const own = ({ check, device }) =>
    check !== 'host-memory' && (!/^(disk|inodes)$/.test(check) || device === '/mnt/scratch')
  const worst = findings.find(own)
  return `${worst ? `${worst.severity} ${worst.check}` : 'none'} ${gpus.length}`
}

describe.skipIf(!process.env.WARROOM_LAB)('the lab', { timeout: 180_000 }, () => {
  let folder
  let dir
  const lab = (command, ...args) => promisify(execFile)(process.env.WARROOM_LAB, [command, dir, ...args])

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'warroom-lab-'))
    dir = `${folder}-nodes`
    await lab('up', String(CONDITIONS.length))
    for (const condition of CONDITIONS) await lab('put', nodeWith(condition), condition)
  }, 180_000)
  afterAll(async () => {
    await lab('down')
    rmSync(folder, { recursive: true })
  })

  test.each(['ssh_config', 'ssh_config.jump'])('gives every condition its verdict through %s', async (config) => {
    const { stdout, status } = await startCli(folder, [
      'check',
      ...CONDITIONS.map(nodeWith),
      '-F',
      join(dir, config),
      '--json',
    ]).ended
    const { nodes } = JSON.parse(stdout)
    const of = (condition) => nodes.find(({ name }) => name === nodeWith(condition))
    expect(Object.fromEntries(CONDITIONS.map((condition) => [condition, verdictOf(of(condition))]))).toEqual(VERDICTS)
    expect(nodes.filter(({ state }) => state === 'unreachable')).toEqual([of('down'), of('frozen')])
    expect(nodes.filter(({ state }) => state === 'unknown')).toEqual([])
    expect(of('log-restricted').unchecked).toMatchObject([{ check: 'kernel-log' }])
    expect(
      readFileSync(join(dir, nodeWith('smi-hang'), 'calls'), 'utf8')
        .trim()
        .split('\n'),
    ).toHaveLength(1)
    expect(status).toBe(2)
  })
})
