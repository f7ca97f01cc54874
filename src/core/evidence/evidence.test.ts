import fc from 'fast-check'
import { expect, test } from 'vitest'
import { captureBodies } from './events.ts'
import { readIdentityFiles } from './instance-id.ts'
import { pathMaker } from './paths.ts'

test('whatever a log calls its nodes and items, each path is its own and stays in the archive', () => {
  const name = fc.oneof(fc.string(), fc.constantFrom('..', '.', '../x', '/etc', 'a\nb', 'A', 'a', '-c'))
  fc.assert(
    fc.property(fc.array(fc.tuple(name, name)), (items) => {
      const pathOf = pathMaker()
      const paths = items.map(([node, item]) => pathOf({ node, at: 0 }, item))
      expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(items.length)
      for (const path of paths) expect(path).toMatch(/^\w[\w.-]*\/[\w-]+\/\w[\w.-]*$/)
    }),
    { seed: 1 },
  )
})

test('a file can be named by nothing but a hash', () => {
  const item = { name: 'x', outcome: 'complete', reason: null, detail: '', command: null }
  const accepts = (sha256) =>
    captureBodies.safeParse({ type: 'evidence.kept', captureId: 'c', item: { ...item, file: { sha256, size: 1 } } })
      .success
  expect([accepts('a'.repeat(64)), accepts('../warroom.db')]).toEqual([true, false])
})

test.each([
  ['i-0123456789abcdef0', 'i-0aaaaaaaaaaaaaaaa', 'i-0123456789abcdef0'],
  ['Default string', '5417930442019264001', '5417930442019264001'],
  ['To be filled by O.E.M.', 'iid-datasource-none', null],
])('with the asset tag %s and the cloud-init id %s, the instance is %s', (tag, cloudInit, expected) => {
  const text = `/var/lib/cloud/data/instance-id:${cloudInit}\n/sys/class/dmi/id/board_asset_tag:${tag}\n`
  expect(readIdentityFiles(text).instanceId).toBe(expected)
})
