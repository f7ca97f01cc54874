import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import {
  closeSync,
  copyFileSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { startCli } from '../../../rig/cli.ts'
import { canRunGpuNodes } from '../../../rig/gpu-nodes.ts'
import { addNote, openIncident } from '../incidents/actions.ts'
import { incidentNamed, listIncidents } from '../incidents/queries.ts'
import { backUpDaily } from './backup.ts'
import { openBooks } from './books.ts'
import { databaseFile } from './data-folder.ts'
import { originOf } from './journal.ts'

let folder
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'warroom-durable-'))
})
afterEach(() => rmSync(folder, { recursive: true }))

const DAY_MS = 86_400_000
const opening = { clusterId: null, title: 'Kept', nodes: ['n1'] }
const notesOf = (books, id) =>
  incidentNamed(books.db, id)
    .timeline.filter(({ kind }) => kind === 'note')
    .map(({ text }) => text)
const backups = () => readdirSync(join(folder, 'backups')).sort()

const withModules = (script) => [
  '--input-type=module',
  '-e',
  `import * as fs from 'node:fs'
   const { openBooks } = await import(${JSON.stringify(new URL('books.ts', import.meta.url))})
   const { addNote, openIncident } = await import(${JSON.stringify(new URL('../incidents/actions.ts', import.meta.url))})
   ${script}`,
]

test('every write that was acknowledged survives kill -9, again and again', { timeout: 180_000 }, async () => {
  const books = openBooks(folder)
  const id = openIncident(books, opening)
  books.db.close()
  const acknowledged = []
  for (let round = 0; round < 12; round++) {
    const writer = spawn(
      process.execPath,
      withModules(`const books = openBooks(${JSON.stringify(folder)})
        for (let n = 0; ; n++) { addNote(books, '${id}', { text: '${round}.' + n }); fs.writeSync(1, '${round}.' + n + '\\n') }`),
    )
    let printed = ''
    writer.stdout.on('data', (chunk) => {
      printed += chunk
    })
    // Each round is killed at another point of a write.
    await once(writer.stdout, 'data')
    setTimeout(() => writer.kill('SIGKILL'), (round * 7) % 40)
    expect(await once(writer, 'close')).toEqual([null, 'SIGKILL'])
    acknowledged.push(...printed.split('\n').slice(0, -1))

    const after = openBooks(folder)
    expect(notesOf(after, id)).toEqual(expect.arrayContaining(acknowledged))
    expect(after.db.prepare('SELECT count(*) - 1 FROM events').pluck().get()).toBe(notesOf(after, id).length)
    expect(after.db.pragma('integrity_check', { simple: true })).toBe('ok')
    after.db.close()
  }
})

test.skipIf(!canRunGpuNodes)(
  'a full disk gives a clear message, loses nothing, and is written to again once there is room',
  () => {
    const script = `const books = openBooks('/mnt')
    const id = openIncident(books, { clusterId: null, title: 'Kept', nodes: [] })
    try { fs.writeFileSync('/mnt/filler', Buffer.alloc(8 << 20)) } catch {}
    const result = { written: 0 }
    try { for (;; result.written++) addNote(books, id, { text: 'x'.repeat(5000) }) } catch (error) { result.message = error.message }
    fs.rmSync('/mnt/filler')
    addNote(books, id, { text: 'after' })
    result.events = books.db.prepare('SELECT count(*) FROM events').pluck().get()
    result.check = books.db.pragma('integrity_check', { simple: true })
    console.log(JSON.stringify(result))`
    const inSmallDisk = [
      '--user',
      '--map-root-user',
      '--mount',
      'sh',
      '-c',
      'mount -t tmpfs -o size=2m small /mnt && exec "$@"',
      'sh',
    ]
    const { stdout } = spawnSync('unshare', [...inSmallDisk, process.execPath, ...withModules(script)], {
      encoding: 'utf8',
    })
    const { written, ...result } = JSON.parse(stdout)
    expect(result).toEqual({
      message: expect.stringMatching(/Nothing was changed.*Free some space/),
      events: written + 2,
      check: 'ok',
    })
  },
)

test('a damaged database is left alone, names its backup, and the backup opens under an origin of its own', async () => {
  const run = (...args) => startCli(folder, ['incidents', ...args]).ended
  await run('open', '--title', 'Kept')
  const [backup] = backups()
  const before = openBooks(folder)
  const origin = originOf(before.db)
  before.db.close()

  const file = openSync(databaseFile(folder), 'r+')
  writeSync(file, Buffer.alloc(100_000, 0xff), 0, 100_000, 4096)
  closeSync(file)
  const damaged = readFileSync(databaseFile(folder))
  expect(await run('open', '--title', 'More')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(new RegExp(`damaged.*${backup}`)),
  })
  expect(readFileSync(databaseFile(folder)).equals(damaged)).toBe(true)

  writeFileSync(databaseFile(folder), '')
  expect(await run('list')).toMatchObject({ status: 1, stderr: expect.stringContaining(backup) })

  copyFileSync(join(folder, 'backups', backup), databaseFile(folder))
  const restored = openBooks(folder)
  expect(listIncidents(restored.db, { search: '', status: 'all' })).toMatchObject([{ title: 'Kept' }])
  expect(originOf(restored.db)).not.toBe(origin)
})

test("two weeks of backups are kept, and a new database does not push out a lost one's", async () => {
  const books = openBooks(folder)
  addNote(books, openIncident(books, opening), { text: 'note' })
  for (let day = 0; day < 16; day++) await backUpDaily(books.db, day * DAY_MS)
  await backUpDaily(books.db, 15.5 * DAY_MS)
  const kept = backups()
  expect([kept.length, kept[0].slice(-13)]).toEqual([14, '1970-01-03.db'])

  books.db.close()
  rmSync(databaseFile(folder))
  const fresh = openBooks(folder)
  for (let day = 16; day < 32; day++) await backUpDaily(fresh.db, day * DAY_MS)
  expect(backups()).toEqual(expect.arrayContaining(kept))
})
