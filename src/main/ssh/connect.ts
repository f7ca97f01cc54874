import { commandLine, unknownKeyFailure } from '../../core/ssh/host-key-failures.ts'
import { type Attempt, tryLogin } from './attempt.ts'
import type { Connection } from './connection.ts'
import { UnknownHostKey } from './host-key-check.ts'
import { LockedKey, type Refused } from './login.ts'
import { SshError } from './ssh-error.ts'

export type Connect = Attempt & {
  /** The last attempt timed out. */
  wasSilent: boolean
  /** Null says that the answer has come. */
  onAsking(about: 'host-key' | 'passphrase' | null): void
}

async function trust(attempt: Connect, { key, shown }: UnknownHostKey, tookMs: number): Promise<void> {
  const { cluster, route, signal } = attempt
  const { configFile, asker } = cluster.options
  const login = commandLine(
    ['ssh', ...(configFile === null ? [] : ['-F', configFile]), route.config.name],
    process.platform,
  )
  if (route.config.newHostKeys === 'refuse') throw new SshError(unknownKeyFailure(shown, 'strict', login))
  if (!asker) throw new SshError(unknownKeyFailure(shown, 'nobody-to-ask', login))
  attempt.onAsking('host-key')
  if (!(await cluster.hostKeyQuestions.confirm(shown, tookMs, signal)))
    throw new SshError(unknownKeyFailure(shown, 'declined', login))
  cluster.knownHosts.record(route.config, key)
}

/** Connects to one host. Where a person is needed it hangs up, asks, and dials again. */
export async function connect(attempt: Connect): Promise<Connection> {
  const { cluster, route, wasSilent, signal } = attempt
  const refused: Refused = new Map()
  for (;;) {
    let dialledAt = 0
    try {
      return await cluster.pace(route, wasSilent, signal, () => {
        dialledAt = performance.now()
        return tryLogin(attempt, refused)
      })
    } catch (error) {
      signal.throwIfAborted()
      if (error instanceof UnknownHostKey) {
        await trust(attempt, error, performance.now() - dialledAt)
      } else if (error instanceof LockedKey) {
        attempt.onAsking('passphrase')
        await cluster.keyFiles.unlock(error.file, signal)
      } else throw error
      signal.throwIfAborted()
      attempt.onAsking(null)
    }
  }
}
