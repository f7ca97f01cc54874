// How soon a new fault is on screen, and what watching costs a node. Exits with 1 if the target is missed.
import { mkdtempSync, rmSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import { launchApp } from '../rig/app.ts'
import { type GpuLab, type GpuNode, startGpuNodes } from '../rig/gpu-nodes.ts'
import { DEFAULT_INTERVAL_S } from '../src/core/fleet/cluster.ts'
import { expandHosts } from '../src/core/hosts/expand.ts'
import { fallOffTheBus, type Machine, setFields } from '../src/main/practice/machine.ts'
import { clushSweep } from './clush.ts'
import { cpuMs, privateKiB } from './processes.ts'

const HOSTS = 'gpu-[001-064]'
const NAMES = expandHosts(HOSTS)
const TARGET_S = DEFAULT_INTERVAL_S + 1
const COST_ROUNDS = 12

/** One fault for each probe that can find a hard one. */
const FAULTS: ((machine: Machine) => void)[] = [
  (machine) => fallOffTheBus(machine, 3),
  (machine) => setFields(machine, 5, { 'ecc.errors.uncorrected.volatile.total': '2' }),
  (machine) => Object.assign(machine.gpus[7] ?? {}, { linksDown: 2 }),
  (machine) => Object.assign(machine.ports[2] ?? {}, { up: false }),
]
const TRIALS = 6 * FAULTS.length

const roundsOf = (node: GpuNode) => node.calls().filter((call) => call.startsWith('nvlink -s')).length

/** Resolves with the time of the first frame that is drawn with the node's tile as a fault. */
const faultDrawn = (page: Page, name: string) =>
  page.evaluate<number>(`new Promise((resolve) => {
    const tile = document.querySelector('[data-node="${name}"]')
    new MutationObserver(() => {
      if (tile.ariaLabel.includes(', Fault')) requestAnimationFrame(() => setTimeout(() => resolve(Date.now())))
    }).observe(tile, { attributes: true })
  })`)

/** The worst case: the fault comes just after the node was read, and so waits a whole interval for the next look. */
async function secondsToScreen(page: Page, lab: GpuLab, trial: number): Promise<number> {
  const name = NAMES[(trial * 27) % NAMES.length] ?? ''
  const node = lab.node(name)
  const drawn = faultDrawn(page, name)
  const rounds = roundsOf(node)
  while (roundsOf(node) === rounds) await sleep(5)
  await sleep(20)
  const start = Date.now()
  node.change((machine) => FAULTS[trial % FAULTS.length]?.(machine))
  return ((await Promise.race([drawn, sleep(60_000, Number.POSITIVE_INFINITY, { ref: false })])) - start) / 1000
}

async function roundCost(lab: GpuLab) {
  const servers = NAMES.map((name) => lab.server(name).pid)
  const rounds = () => NAMES.reduce((total, name) => total + roundsOf(lab.node(name)), 0)
  const before = { cpuMs: cpuMs(servers), rounds: rounds() }
  await sleep(COST_ROUNDS * DEFAULT_INTERVAL_S * 1000)
  const perRound = (cpuMs(servers) - before.cpuMs) / (rounds() - before.rounds)
  return { cpuMs: perRound, heldMiB: privateKiB(servers) / NAMES.length / 1024 }
}

async function measure(lab: GpuLab, dataDir: string) {
  const { app, page } = await launchApp(dataDir)
  try {
    // The nodes have this machine's uptime, which may be within the time that links are given to train.
    const settings = { name: 'bench', hosts: HOSTS, sshConfig: lab.configFile, thresholds: { bootGraceS: 0 } }
    await page.getByRole('button', { name: 'Connect a cluster' }).waitFor()
    const start = performance.now()
    await page.evaluate(`warroom.call('cluster.save', ${JSON.stringify({ clusterId: null, settings })})`)
    await page.getByRole('banner').filter({ hasText: '64 / 64 usable' }).waitFor({ timeout: 120_000 })
    const firstS = (performance.now() - start) / 1000
    await sleep(2 * DEFAULT_INTERVAL_S * 1000)
    const cost = await roundCost(lab)
    const delays: number[] = []
    for (let trial = 0; trial < TRIALS; trial++) delays.push(await secondsToScreen(page, lab, trial))
    return { firstS, cost, delays: delays.sort((a, b) => a - b) }
  } finally {
    await app.close()
  }
}

console.log(`${NAMES.length} OpenSSH servers with simulated GPUs, on ${cpus().length} cores. This takes five minutes.`)
const dataDir = mkdtempSync(join(tmpdir(), 'warroom-bench-'))
const lab = await startGpuNodes(NAMES)
try {
  const peer = await clushSweep(NAMES, `cat ${join(lab.server('gpu-001').dir, 'node/smi/query')}`)
  const { firstS, cost, delays } = await measure(lab, dataDir)
  const worst = delays.at(-1) ?? Number.POSITIVE_INFINITY
  const row = (warroom: number, clush: number) => ({
    warroom: Number(warroom.toFixed(2)),
    clush: Number(clush.toFixed(2)),
    ratio: Number((warroom / clush).toFixed(2)),
  })
  console.table({
    'first whole reading, s': row(firstS, peer.seconds),
    [`fault to screen, worst of ${TRIALS}, s`]: row(worst, DEFAULT_INTERVAL_S + peer.seconds),
    "one round on a node's processor, ms": row(cost.cpuMs, peer.nodeCpuMs),
  })
  console.log(`Median fault to screen: ${delays[TRIALS / 2]?.toFixed(2)} s.`)
  console.log(`Held on a node between rounds (sshd and sh): ${cost.heldMiB.toFixed(1)} MiB.`)
  console.log(`Target, a fault on screen within ${TARGET_S} s: ${worst <= TARGET_S ? 'met' : 'MISSED'}.`)
  process.exitCode = worst <= TARGET_S ? 0 : 1
} finally {
  await lab.close()
  rmSync(dataDir, { recursive: true, force: true })
}
