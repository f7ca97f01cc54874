import type { AnyAuthMethod, ParsedKey } from 'ssh2'
import { messageOf } from '../../core/input-error.ts'
import { addressOf, type HostConfig } from '../../core/ssh/config.ts'
import { loginFailure, type Skipped } from '../../core/ssh/login-failures.ts'
import type { Authenticator, Exchange } from './handshake.ts'
import type { Identities, Identity } from './identities.ts'
import { OneKeyAgent } from './one-key-agent.ts'
import { SshError } from './ssh-error.ts'

/** One below sshd's default MaxAuthTries, at which it logs the client as an attacker. */
const KEYS_PER_CONNECTION = 5

/** pam_nologin turns users away for a moment during every boot and shutdown, which is no verdict on them. */
const NOLOGIN = /System is (booting up|going down)/

/** Ends a handshake, so that a person can be asked with no connection left waiting. */
export class LockedKey extends Error {
  readonly file: string

  constructor(file: string) {
    super(`${file} needs its passphrase`)
    this.file = file
  }
}

/** The server said no. `keysLeft` is set if it only ran out of tries. */
export class LoginRejected extends SshError {
  keysLeft = false
}

/** The keys that one host has refused, by id, over the connections of one attempt. */
export type Refused = Map<string, string>

type Login = {
  config: HostConfig
  identities: Identities
  refused: Refused
  /** Waits for this host's turn, then gives the ids of the keys to offer first. */
  begin(signal: AbortSignal): Promise<string[]>
}

/** An old PEM file with no `.pub` beside it must be unlocked before it can even be offered. */
function keyOf(identity: Identity): ParsedKey {
  if ('sign' in identity) return identity.key
  if (identity.key === null) throw new LockedKey(identity.lockedFile)
  return identity.key
}

/** Chooses what to offer on one connection: no credentials, as Tailscale SSH expects, and then one key at a time. */
export function createLogin({
  config,
  identities,
  refused,
  begin,
}: Login): Authenticator & { lastKey(): string | null } {
  const { user: username } = config
  const skipped: Skipped[] = [...identities.skipped]
  let queue: Identity[] | null = null
  let methods: string[] = []
  let offers = 0
  let pending: { identity: Identity; signed: boolean } | null = null
  let accepted: string | null = null

  function rejection({ banner }: Exchange): LoginRejected {
    const untried = queue?.length ?? 0
    const report = {
      address: addressOf(config),
      methods,
      refused: [...refused.values()],
      accepted,
      untried,
      skipped,
      banner,
    }
    const error = new LoginRejected(loginFailure(report))
    error.keysLeft = untried > 0 && accepted === null && methods.includes('publickey')
    return error
  }

  function settlePending(): void {
    if (pending?.signed) accepted = pending.identity.label
    else if (pending) refused.set(pending.identity.id, pending.identity.label)
    pending = null
  }

  async function sign(
    identity: Identity,
    data: Buffer,
    hash: string | undefined,
    signal: AbortSignal,
  ): Promise<Buffer | null> {
    if ('lockedFile' in identity) throw new LockedKey(identity.lockedFile)
    try {
      const signature = await identity.sign(data, hash, signal)
      pending = { identity, signed: true }
      return signature
    } catch (error) {
      skipped.push({ label: identity.label, why: 'agent', detail: messageOf(error) })
      pending = null
      return null
    }
  }

  function offer(identity: Identity, exchange: Exchange): AnyAuthMethod {
    const key = keyOf(identity)
    offers++
    pending = { identity, signed: false }
    const agent = new OneKeyAgent(key, (data, hash, done) =>
      exchange.step(
        () => sign(identity, data, hash, exchange.signal),
        (signature) => (signature ? done(null, signature) : done(new Error('The key did not sign'))),
      ),
    )
    return { type: 'agent', username, agent }
  }

  return {
    async next(offered, exchange) {
      if (queue === null) {
        const first = await begin(exchange.signal)
        const rank = ({ id }: Identity) => (first.includes(id) ? first.indexOf(id) : first.length)
        queue = identities.usable.filter(({ id }) => !refused.has(id)).sort((a, b) => rank(a) - rank(b))
        return { type: 'none', username }
      }
      methods = offered ?? []
      const wasSigned = pending?.signed
      settlePending()
      // After an agent's key ssh2 drops the server's list of what else it wants, so that is asked for again.
      if (wasSigned) return { type: 'none', username }
      const identity = methods.includes('publickey') && offers < KEYS_PER_CONNECTION ? queue.shift() : undefined
      if (!identity) throw rejection(exchange)
      return offer(identity, exchange)
    },
    hungUp(reason, exchange) {
      if (NOLOGIN.test(exchange.banner)) return null
      // Hanging up on a signature is how sshd reports an account that PAM turns away.
      if (!pending?.signed && accepted === null && !/authentication/i.test(reason)) return null
      settlePending()
      return rejection(exchange)
    },
    lastKey: () => pending?.identity.id ?? null,
  }
}
