import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import {
  closeAll,
  configWith,
  countInLog,
  later,
  nodeNames,
  openLab,
  openSsh,
  severalBackoffs,
} from '../../../rig/ssh-watch.ts'
import { type SshLab, startSshLab } from '../../../rig/sshd.ts'

const names = nodeNames(32)
let lab: SshLab

beforeAll(async () => {
  lab = await startSshLab({ names, bastion: true })
})
afterEach(closeAll)
afterAll(() => lab.close())

async function connectAll(configFile: string, hosts: string[]) {
  const nodes = hosts.map(openSsh(configFile, null, { connectMs: 600_000 }).watch)
  await Promise.all(nodes.map((node) => node.up()))
  return nodes.flatMap((node) => node.failures())
}

test('32 nodes share one login to their bastion', async () => {
  const before = countInLog(lab, 'bastion', 'Connection from')
  expect(await connectAll(lab.jumpConfigFile, names)).toEqual([])
  expect(countInLog(lab, 'bastion', 'Connection from') - before).toBe(1)
})

test('32 names for one sshd stay within its MaxStartups', async () => {
  expect(await connectAll(configWith(lab, `Port ${lab.server('n1').port}`), names)).toEqual([])
  expect(lab.server('n1').log()).not.toContain('MaxStartups')
})

test("ProxyCommands through one bastion stay within the bastion's MaxStartups", async () => {
  const config = configWith(
    lab,
    `ProxyCommand ssh -F ${lab.configFile} -o KexAlgorithms=curve25519-sha256 -W %h:%p bastion`,
  )
  expect(await connectAll(config, names.slice(0, 24))).toEqual([])
  expect(lab.server('bastion').log()).not.toContain('MaxStartups')
})

test('frozen nodes at the head of the queue do not keep the others out until their timeout', async () => {
  const ssh = openSsh(lab.configFile, null, { connectMs: 600_000 })
  for (const name of names.slice(0, 28)) {
    lab.server(name).freeze()
    later(lab.server(name).thaw)
    ssh.watch(name)
  }
  expect(await Promise.all(names.slice(28).map((name) => ssh.watch(name).up()))).toHaveLength(4)
})

test('a ProxyCommand that its bastion rejects is not run for every node, nor again', async () => {
  const strict = await openLab({ names: ['gate'], sshdConfig: () => 'AuthorizedKeysFile none' })
  const config = configWith(lab, `ProxyCommand ssh -F ${strict.configFile} -W %h:%p gate`)
  const nodes = names.map(openSsh(config, null, { leaseMs: 600_000 }).watch)
  expect(await Promise.all(nodes.map((node) => node.down()))).toMatchObject(
    names.map(() => ({ kind: 'proxy-command', retrying: false })),
  )
  await severalBackoffs()
  expect(countInLog(strict, 'gate', 'Connection from')).toBeLessThanOrEqual(2)
})
