import type { Client, ClientChannel } from 'ssh2'
import { addressOf, type HostConfig } from '../../core/ssh/config.ts'
import { forwardFailure } from '../../core/ssh/network-failures.ts'
import { createRelay, type Wire } from './wire.ts'

/** SSH_OPEN_ADMINISTRATIVELY_PROHIBITED, for which sshd's text is only "open failed". */
const PROHIBITED = 1

export function dialTunnel(bastion: Client, bastionName: string, config: HostConfig): Wire {
  let tunnel: ClientChannel | null = null
  let refusal = 'No answer before the timeout'
  // ssh2 frees a channel only once it has been read to its end.
  const release = () => tunnel?.resume().destroy()
  const { stream, attach } = createRelay(release)

  bastion.forwardOut('127.0.0.1', 0, config.hostname, config.port, (error, channel) => {
    if (error) {
      refusal = 'reason' in error && error.reason === PROHIBITED ? `${error.message} (prohibited)` : error.message
      stream.destroy()
      return
    }
    tunnel = channel
    attach(channel, channel)
    // A tunnel stays half open after its node has gone, unless this side ends it too.
    channel.on('end', () => stream.destroy())
    if (stream.destroyed) release()
  })
  return {
    stream,
    diagnose: () =>
      tunnel ? null : forwardFailure(refusal, `${addressOf(config)}, through ${bastionName}\n${refusal}`),
  }
}
