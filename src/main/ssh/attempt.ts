import type { Cluster } from './cluster.ts'
import type { Connection } from './connection.ts'
import { dialCommand } from './dial-command.ts'
import { dialTcp } from './dial-tcp.ts'
import { dialTunnel } from './dial-tunnel.ts'
import type { Leave } from './gate.ts'
import { handshake } from './handshake.ts'
import { UnknownHostKey } from './host-key-check.ts'
import { findIdentities } from './identities.ts'
import { createLogin, LoginRejected, type Refused } from './login.ts'
import type { Route } from './routes.ts'
import { failureFrom } from './ssh-error.ts'
import type { Wire } from './wire.ts'

export type Attempt = {
  cluster: Cluster
  route: Route
  /** The connection to `route.via`. */
  bastion: Connection | null
  signal: AbortSignal
}

function dial({ route: { config, via }, bastion, signal }: Attempt): Wire {
  signal.throwIfAborted()
  if (bastion && via) return dialTunnel(bastion.client, via.host, config)
  return config.proxyCommand ? dialCommand(config.proxyCommand.command) : dialTcp(config)
}

/** Dials and logs in, asking nobody. Throws `UnknownHostKey` or `LockedKey` where a person is needed. */
export async function tryLogin(attempt: Attempt, refused: Refused): Promise<Connection> {
  const { cluster, route, signal } = attempt
  const { config } = route
  const { firstLogins, workingKeys, knownHosts, timings } = cluster
  const userTrial = firstLogins.ofUser(config.user, route.via?.host ?? null)
  const proxyTrial = config.proxyCommand && firstLogins.ofProxyCommand(config.proxyCommand.template)
  userTrial.check()
  const identities = await findIdentities(config, cluster.keyFiles, signal)
  const leaveProxyTrial = await proxyTrial?.enter(signal)
  const turn: { leave?: Leave } = {}

  async function begin(open: AbortSignal): Promise<string[]> {
    proxyTrial?.worked()
    leaveProxyTrial?.()
    turn.leave ??= await userTrial.enter(open)
    // The turn can come in the same moment as the handshake's end.
    if (open.aborted) turn.leave()
    return [...new Set([workingKeys.get(config.name) ?? [], ...workingKeys.values()].flat())]
  }

  async function once(): Promise<Connection> {
    const authenticator = createLogin({ config, identities, refused, begin })
    const connection = await handshake({ wire: dial(attempt), config, knownHosts, authenticator, timings, signal })
    const key = authenticator.lastKey()
    if (key !== null) workingKeys.set(config.name, key)
    userTrial.worked()
    return connection
  }

  try {
    // A full agent gets one more connection for its other keys. A third would reach sshd's penalty threshold.
    return await once().catch((error: unknown) =>
      error instanceof LoginRejected && error.keysLeft ? once() : Promise.reject(error),
    )
  } catch (error) {
    const failure = failureFrom(error)
    if (error instanceof UnknownHostKey) proxyTrial?.worked()
    if (error instanceof LoginRejected && refused.size > 0) userTrial.rejected(config.name, failure)
    if (failure.kind === 'proxy-command' && !failure.retrying) proxyTrial?.rejected(config.name, failure)
    throw error
  } finally {
    turn.leave?.()
    leaveProxyTrial?.()
  }
}
