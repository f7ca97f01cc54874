import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { createInterface } from 'node:readline'
import ssh2, { type AuthContext, type ParsedKey, type ServerChannel } from 'ssh2'
import { messageOf } from '../../core/input-error.ts'
import type { Machine } from './machine.ts'
import { shellOf } from './shell.ts'

function isAllowed(context: AuthContext, key: ParsedKey): boolean {
  if (context.method !== 'publickey' || !context.key.data.equals(key.getPublicSSH())) return false
  // A client may ask whether a key would do before it signs with it.
  return (
    !context.signature || (!!context.blob && key.verify(context.blob, context.signature, context.hashAlgo) === true)
  )
}

/** just-bash is no held shell, so each line that comes in runs as a script of its own, beside the others. */
function serveLines(channel: ServerChannel, run: ReturnType<typeof shellOf>): void {
  let last = Promise.resolve(0)
  async function serve(line: string): Promise<number> {
    const { stdout, stderr, exitCode } = await run(line).catch((error: unknown) => ({
      stdout: '',
      stderr: `${messageOf(error)}\n`,
      exitCode: 1,
    }))
    if (channel.writable && stderr) channel.stderr.write(stderr)
    if (channel.writable) channel.write(stdout)
    return exitCode
  }
  createInterface({ input: channel })
    .on('line', (line) => {
      last = serve(line)
    })
    .on('close', async () => {
      const status = await last
      if (!channel.writable) return
      channel.exit(status)
      channel.end()
    })
    .on('error', () => channel.close())
}

/** Serves one machine over SSH on loopback, to the holder of one key. Returns its port. */
export async function serveMachine(machine: Machine, hostKey: string, userKey: ParsedKey): Promise<number> {
  const run = shellOf(machine)
  const server = new ssh2.Server({ hostKeys: [hostKey] }, (client) => {
    client
      .on('error', () => client.end())
      .on('authentication', (context) =>
        isAllowed(context, userKey) ? context.accept() : context.reject(['publickey']),
      )
      .on('session', (acceptSession) => {
        acceptSession().on('exec', (accept, reject, { command }) =>
          command === 'sh' ? serveLines(accept(), run) : reject(),
        )
      })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return (server.address() as AddressInfo).port
}
