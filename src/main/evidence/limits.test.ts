import { execFileSync } from 'node:child_process'
import { gzipSync } from 'node:zlib'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { startTestEngine } from '../../../rig/engine.ts'
import { canRunGpuNodes } from '../../../rig/gpu-nodes.ts'
import { clusterSettings } from '../../core/fleet/cluster.ts'
import { clusterSaved } from '../../core/fleet/cluster-record.ts'
import { readPage } from './pages.ts'
import { keepFile } from './vault.ts'

let engine
beforeEach(() => {
  engine = startTestEngine()
})
afterEach(() => engine.close())

test('of many nodes only the first four are captured unasked', async () => {
  const clusterId = 'atlas'
  engine.books.record({ body: clusterSaved(clusterId, clusterSettings.parse({ name: 'atlas', hosts: 'n[1-6]' })) })
  engine.fleet.reload()
  await expect.poll(() => engine.fleet.cluster(clusterId).nodes()).toHaveLength(6)
  const { incidentId } = await engine.call('incidents.open', { clusterId, nodes: ['n1', 'n2', 'n3', 'n4', 'n5', 'n6'] })
  const visited = async () =>
    (await engine.call('evidence.list', { clusterId, incidentId })).captures.map(({ node }) => node).sort()
  expect(await visited()).toEqual(['n1', 'n2', 'n3', 'n4'])
  await expect(engine.call('evidence.capture', { clusterId, incidentId, nodes: ['n5', 'x'] })).rejects.toThrow(
    'x is not in atlas',
  )
  await engine.call('evidence.capture', { clusterId, incidentId, nodes: ['n6'] })
  expect(await visited()).toEqual(['n1', 'n2', 'n3', 'n4', 'n6'])
})

test('the pages of a compressed file add up to its text, also when its end is missing', async () => {
  const text = Array.from({ length: 40_000 }, (_, at) => `line ${at} at 91 °C\n`).join('')
  const folder = engine.books.evidenceFolder
  const { sha256 } = keepFile(folder, gzipSync(text).subarray(0, -8))
  const pages = await Promise.all([0, 1, 2, 3].map((page) => readPage(folder, sha256, page)))
  expect(pages[0].pages).toBe(4)
  expect(pages.map((page) => page.text).join('') === text).toBe(true)
})

test.skipIf(!canRunGpuNodes)('a full disk is called that, and is left with no piece of the file', () => {
  const code = `import('${new URL('vault.ts', import.meta.url)}').then(({ keepFile }) => keepFile('/mnt', Buffer.alloc(1e6))).catch((error) => console.log(error.message))`
  const script = 'mount -t tmpfs -o size=64k tmpfs /mnt && "$0" -e "$1" && ls /mnt'
  const said = execFileSync('unshare', [
    '--user',
    '--map-root-user',
    '--mount',
    'sh',
    '-c',
    script,
    process.execPath,
    code,
  ])
  expect(String(said)).toBe('Cannot write to /mnt: the disk is full. Free some space, and capture again.\n')
})
