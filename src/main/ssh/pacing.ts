import { createGate, type Gate, type Leave } from './gate.ts'
import type { Route } from './routes.ts'

/** sshd drops connections from 10 logins in progress on. It counts ours a moment longer than we do, and colleagues' too. */
const PER_SERVER = 6
/** Every ProxyCommand may be a login to the same bastion, and nothing tells which ones are. */
const PROXY_COMMANDS = 8
/** Hosts that timed out last time get only some of those places, since each is likely to hold its own to the end. */
const SILENT_PROXY_COMMANDS = 4
/** Enough to hide a long round trip, yet few enough that key exchanges do not queue for the processor. */
const OVERALL = 24

export function createPacing(leaseMs: number) {
  const servers = new Map<string, Gate>()
  const proxyCommands = createGate(PROXY_COMMANDS)
  const silentProxyCommands = createGate(SILENT_PROXY_COMMANDS)
  const overall = createGate(OVERALL, { leaseMs })

  function gatesOf({ config, via }: Route, wasSilent: boolean): Gate[] {
    const key = JSON.stringify([via?.host, config.hostname, config.port])
    const server = servers.get(key) ?? createGate(PER_SERVER)
    servers.set(key, server)
    if (!config.proxyCommand) return [server, overall]
    return [...(wasSilent ? [silentProxyCommands] : []), proxyCommands, server, overall]
  }

  /** Runs a login when its turn comes. */
  return async function pace<T>(
    route: Route,
    wasSilent: boolean,
    signal: AbortSignal,
    login: () => Promise<T>,
  ): Promise<T> {
    const places: Leave[] = []
    try {
      for (const enter of gatesOf(route, wasSilent)) places.push(await enter(signal))
      return await login()
    } finally {
      for (const leave of places) leave()
    }
  }
}

export type Pace = ReturnType<typeof createPacing>
