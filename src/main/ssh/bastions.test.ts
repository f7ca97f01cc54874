import { userInfo } from 'node:os'
import { afterEach, describe, expect, test } from 'vitest'
import {
  closeAll,
  configWith,
  countInLog,
  nodeNames,
  openLab,
  openSsh,
  outputOf,
  severalBackoffs,
} from '../../../rig/ssh-watch.ts'

afterEach(closeAll)

describe('ProxyJump', () => {
  test('takes a jump host that has no Host block, as an address or a URI', async () => {
    const lab = await openLab({ names: ['n1', 'n2'], bastion: true })
    const jump = `${userInfo().username}@127.0.0.1:${lab.server('bastion').port}`
    const ssh = openSsh(configWith(lab, `Host n1\n ProxyJump ${jump}\nHost n2\n ProxyJump ssh://${jump}`))
    await Promise.all([ssh.watch('n1').up(), ssh.watch('n2').up()])
    expect(countInLog(lab, 'bastion', 'Accepted publickey')).toBe(1)
  })

  test('merges a pattern block with the block of the host', async () => {
    const lab = await openLab({ names: ['desk.home'], bastion: true })
    await openSsh(configWith(lab, 'Host *.home\n ProxyJump bastion')).watch('desk.home').up()
    expect(countInLog(lab, 'bastion', 'Accepted publickey')).toBe(1)
  })

  test("chains hops, follows the first one's own jump, and names the hop that is lost", async () => {
    const lab = await openLab({ names: ['n1', 'outer', 'middle', 'inner'], sshdConfig: () => 'LogLevel DEBUG1' })
    const node = openSsh(
      configWith(
        lab,
        'Host n1\n ProxyJump middle,inner\nHost middle\n ProxyJump outer\nHost inner\n ProxyJump unused.invalid',
      ),
    ).watch('n1')
    expect(await outputOf(await node.up(), 'echo $HOME')).toBe(lab.server('n1').dir)
    for (const [from, to] of [
      ['outer', 'middle'],
      ['middle', 'inner'],
      ['inner', 'n1'],
    ] as const) {
      expect(lab.server(from).log()).toContain(`target 127.0.0.1 port ${lab.server(to).port}`)
    }
    await lab.server('middle').stop()
    expect(await node.down()).toMatchObject({ jump: 'middle' })
    await lab.server('middle').start()
    await node.up()
  })

  test('reaches a first hop by its own ProxyCommand', async () => {
    const lab = await openLab({ names: ['n1', 'outer'], bastion: true })
    await openSsh(
      configWith(
        lab,
        `Host n1\n ProxyJump bastion\nHost bastion\n ProxyCommand ssh -F ${lab.configFile} -W %h:%p outer`,
      ),
    )
      .watch('n1')
      .up()
    expect(['outer', 'bastion'].map((name) => countInLog(lab, name, 'Accepted publickey'))).toEqual([1, 1])
  })

  test('refuses a loop, and a list that ssh refuses', async () => {
    const lab = await openLab({ names: ['n1', 'a', 'b'] })
    const loop = await openSsh(configWith(lab, 'Host n1 b\n ProxyJump a\nHost a\n ProxyJump b')).watch('n1').down()
    expect(loop).toMatchObject({ kind: 'config', evidence: expect.stringContaining('n1 → a → b → a') })
    expect(await openSsh(configWith(lab, 'Host n1\n ProxyJump a, b')).watch('n1').down()).toMatchObject({
      kind: 'config',
    })
  })

  test("blames the node for what the bastion's forward reports", async () => {
    const lab = await openLab({ names: ['stopped', 'frozen'], bastion: true })
    await lab.server('stopped').stop()
    lab.server('frozen').freeze()
    const ssh = openSsh(configWith(lab, 'Host * !bastion\n ProxyJump bastion\nHost frozen\n ConnectTimeout 1'))
    const failures = await Promise.all(['stopped', 'frozen', 'gpu.invalid'].map((host) => ssh.watch(host).down()))
    expect(failures).toMatchObject(['refused', 'timeout', 'dns'].map((kind) => ({ kind, jump: null, pathWorks: true })))
  })

  test('says so when the bastion forbids forwarding', async () => {
    const lab = await openLab({ names: ['n1'], bastion: true, sshdConfig: () => 'AllowTcpForwarding no' })
    expect((await openSsh(lab.jumpConfigFile).watch('n1').down()).summary).toContain('does not allow forwarding')
  })
})

describe('a shared bastion', () => {
  async function connected(timings = {}) {
    const lab = await openLab({ names: nodeNames(4), bastion: true })
    const ssh = openSsh(lab.jumpConfigFile, null, timings)
    const nodes = nodeNames(4).map(ssh.watch)
    await Promise.all(nodes.map((node) => node.up()))
    return { lab, ssh, nodes }
  }

  test('is kept until its last node is let go', async () => {
    const { lab, nodes } = await connected()
    const last = nodes.pop()
    for (const node of nodes) node.close()
    await severalBackoffs()
    expect(last?.statuses()).toEqual(['connecting', 'up'])
    last?.close()
    await expect
      .poll(() => lab.server('bastion').log())
      .toMatch(/Disconnected from user|Connection (reset|closed)|Read error/)
  })

  test('stays up while a node behind it reboots', async () => {
    const { lab, ssh } = await connected()
    const node = ssh.watch('n1')
    await node.up()
    await lab.server('n1').stop()
    expect(await node.down()).toMatchObject({ jump: null, pathWorks: true })
    await lab.server('n1').start()
    await node.up()
    expect(countInLog(lab, 'bastion', 'Accepted publickey')).toBe(1)
  })

  test('takes the blame when it is killed, and is logged in to once when it is back', async () => {
    const { lab, nodes } = await connected()
    await lab.server('bastion').stop()
    await Promise.all(nodes.map((node) => node.down(({ kind }) => kind === 'refused')))
    await lab.server('bastion').start()
    await Promise.all(nodes.map((node) => node.up()))
    for (const node of nodes) {
      expect(node.statuses().join(' ')).toMatch(/^connecting up connecting (down )+connecting up$/)
      expect(node.failures().filter(({ jump }) => jump !== 'bastion')).toEqual([])
    }
    expect(countInLog(lab, 'bastion', 'Accepted publickey')).toBe(2)
  })

  test('takes the blame when it freezes, though its nodes time out first', async () => {
    const lab = await openLab({ names: nodeNames(3), bastion: true })
    const ssh = openSsh(configWith(lab, 'ConnectTimeout 1\nHost n*\n ProxyJump bastion'), null, { keepaliveMs: 600 })
    const nodes = ['n1', 'n2'].map(ssh.watch)
    await Promise.all(nodes.map((node) => node.up()))
    lab.server('bastion').freeze()
    nodes.push(ssh.watch('n3'))
    const before = nodes.map((node) => node.failures().length)
    await Promise.all(nodes.map((node) => node.down()))
    expect(nodes.map((node, index) => node.failures()[before[index] ?? 0])).toMatchObject(
      nodes.map(() => ({ kind: 'timeout', jump: 'bastion' })),
    )
    lab.server('bastion').thaw()
    await Promise.all(nodes.map((node) => node.up()))
  })

  test('is connected again first after a sleep, with no failure', async () => {
    const { lab, ssh, nodes } = await connected()
    ssh.wake()
    await Promise.all(nodes.map((node) => node.up()))
    expect(nodes.map((node) => node.statuses().join(' '))).toEqual(nodes.map(() => 'connecting up connecting up'))
    expect(countInLog(lab, 'bastion', 'Accepted publickey')).toBe(2)
  })

  test("gets one rejected login for all nodes, and one more for a person's retry of all", async () => {
    const lab = await openLab({ names: nodeNames(8), bastion: true, sshdConfig: () => 'AuthorizedKeysFile none' })
    const ssh = openSsh(lab.jumpConfigFile)
    const nodes = nodeNames(8).map(ssh.watch)
    expect(await Promise.all(nodes.map((node) => node.down()))).toMatchObject(
      nodes.map(() => ({ kind: 'login', jump: 'bastion' })),
    )
    ssh.wake()
    await severalBackoffs()
    expect(countInLog(lab, 'bastion', 'Connection from')).toBe(1)
    for (const node of nodes) node.retry()
    await expect.poll(() => countInLog(lab, 'bastion', 'Failed publickey')).toBe(2)
    await severalBackoffs()
    expect(countInLog(lab, 'bastion', 'Connection from')).toBe(2)
  })
})
