import { type BrowserWindow, clipboard, dialog, ipcMain } from 'electron'
import { z } from 'zod'
import { type Outcome, type Replies, type RequestName, requests, type ValidRequest } from '../../core/api.ts'
import { CALL_CHANNEL } from '../../core/channels.ts'
import { inspect } from '../../core/health/inspect.ts'
import { messageOf } from '../../core/input-error.ts'
import type { Fleet } from '../fleet/fleet.ts'

type Handlers = { [Name in RequestName]: (request: ValidRequest<Name>) => Replies[Name] | Promise<Replies[Name]> }

const done = (_: unknown) => null

const handlersFor = (fleet: Fleet, window: BrowserWindow): Handlers => ({
  'fleet.snapshot': fleet.snapshot,
  'cluster.save': ({ clusterId, settings }) => ({ clusterId: fleet.save(clusterId, settings) }),
  'cluster.remove': ({ clusterId }) => done(fleet.remove(clusterId)),
  'cluster.retry': ({ clusterId, nodes }) => done(fleet.cluster(clusterId).retry(nodes)),
  'practice.start': async () => ({ clusterId: await fleet.openPractice() }),
  'node.detail': ({ clusterId, node }) => fleet.cluster(clusterId).detail(node),
  'finding.mute': ({ clusterId, node, key, reason, hours }) =>
    done(fleet.cluster(clusterId).mute(node, key, reason, Math.round(Date.now() + hours * 3_600_000))),
  'finding.unmute': ({ clusterId, node, key }) => done(fleet.cluster(clusterId).unmute(node, key)),
  'finding.clear': ({ clusterId, node, key, mark }) => done(fleet.cluster(clusterId).clear(node, key, mark)),
  'question.answer': ({ id, answer }) => done(fleet.answer(id, answer)),
  inspect: ({ text }) => inspect(text, Date.now()),
  async 'file.choose'() {
    const { filePaths } = await dialog.showOpenDialog(window, { properties: ['openFile', 'showHiddenFiles'] })
    return { path: filePaths[0] ?? null }
  },
  'clipboard.write': async ({ text }) => done(await clipboard.writeText(text)),
})

const schemas: { [Name in RequestName]: z.ZodType<ValidRequest<Name>> } = requests
const requestName = z.enum(Object.keys(requests) as RequestName[], 'There is no such request.')

const handle = <Name extends RequestName>(handlers: Handlers, name: Name, request: unknown) =>
  handlers[name](schemas[name].parse(request))

/** Answers the window's requests, and no other frame's, after checking each against the contract. */
export function serveContract(fleet: Fleet, window: BrowserWindow): void {
  const handlers = handlersFor(fleet, window)
  ipcMain.handle(CALL_CHANNEL, async (event, name: unknown, request: unknown): Promise<Outcome<unknown>> => {
    try {
      if (event.senderFrame !== window.webContents.mainFrame) throw new Error('Only the window may call.')
      return { ok: true, value: await handle(handlers, requestName.parse(name), request) }
    } catch (error) {
      const invalid = error instanceof z.ZodError && error.issues.map((issue) => issue.message).join(' ')
      return { ok: false, message: invalid || messageOf(error) }
    }
  })
}
