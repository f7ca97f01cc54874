import { connect, isIP } from 'node:net'
import { addressOf, type HostConfig } from '../../core/ssh/config.ts'
import { causeOfSocketError, failureOf } from '../../core/ssh/network-failures.ts'
import type { Wire } from './wire.ts'

/** Node's default gives up on each address of a name after 250 ms, less than a round trip between continents. */
const PER_ADDRESS_MS = 2_000

export function dialTcp(config: HostConfig): Wire {
  const { hostname: host, port, family } = config
  const stream = connect({ host, port, family, noDelay: true, autoSelectFamilyAttemptTimeout: PER_ADDRESS_MS })
  let resolved = isIP(host) !== 0
  let connected = false
  let errors: NodeJS.ErrnoException[] = []
  stream.on('lookup', () => {
    resolved = true
  })
  stream.on('connect', () => {
    connected = true
  })
  stream.on('error', (error) => {
    errors = error instanceof AggregateError ? error.errors : [error]
  })
  return {
    stream,
    diagnose(timedOut) {
      if (connected) return null
      if (timedOut) {
        return failureOf(
          resolved ? 'timeout' : 'dns',
          `${addressOf(config)}\nNo answer from the ${resolved ? 'host' : 'name server'}`,
        )
      }
      const cause = causeOfSocketError(errors.map((error) => error.code ?? ''))
      return failureOf(cause, [addressOf(config), ...errors.map((error) => error.message)].join('\n'))
    },
  }
}
