import { createFirstLogins } from './first-logins.ts'
import { createHostKeyQuestions } from './host-key-questions.ts'
import { createKeyFiles } from './key-files.ts'
import { createKnownHosts } from './known-hosts-files.ts'
import { createPacing } from './pacing.ts'
import { createRoutes } from './routes.ts'
import type { Timings } from './timings.ts'
import type { SshOptions } from './transport.ts'

/** What the links of one cluster share. */
export function createCluster(options: SshOptions, timings: Timings, signal: AbortSignal) {
  return {
    options,
    timings,
    routes: createRoutes(options.configFile, signal),
    pace: createPacing(timings.leaseMs),
    firstLogins: createFirstLogins(timings.leaseMs),
    knownHosts: createKnownHosts(),
    hostKeyQuestions: createHostKeyQuestions(options.asker, timings.gatherMs),
    keyFiles: createKeyFiles(options.asker),
    /** The id of the key that last let each host in. */
    workingKeys: new Map<string, string>(),
  }
}

export type Cluster = ReturnType<typeof createCluster>
