// Every saved cluster, watched at once, and the stream of changes that the window draws.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import type { FleetUpdate } from '../../core/api.ts'
import type { Cluster, ClusterSettings } from '../../core/fleet/cluster.ts'
import type { NodeView } from '../../core/fleet/views.ts'
import { InputError } from '../../core/input-error.ts'
import type { EventBody } from '../../core/journal/events.ts'
import { PRACTICE_SETTINGS } from '../practice/scenario.ts'
import { type Practice, startPractice } from '../practice/start.ts'
import { createSsh } from '../ssh/ssh.ts'
import { databaseFile, localAuthor, practiceDatabaseFile } from '../store/data-folder.ts'
import { type Database, openDatabase } from '../store/database.ts'
import { savedClusters } from '../store/fleet-queries.ts'
import { appendEvents } from '../store/journal.ts'
import { createQuestions } from './questions.ts'
import { checkedConfigFile } from './ssh-config-file.ts'
import { type WatchedCluster, watchCluster } from './watched-cluster.ts'

/** Changes go to the window together. Longer would eat into the second that a fault has to reach the screen. */
const SEND_MS = 100

const PRACTICE_ID = 'practice'

export type Fleet = ReturnType<typeof openFleet>

/** `defaultConfig` is the ssh_config that a new cluster gets when it names none. */
export function openFleet(folder: string, defaultConfig: string | null, send: (update: FleetUpdate) => void) {
  const db = openDatabase(databaseFile(folder))
  const author = localAuthor()
  const watched = new Map<string, WatchedCluster>()
  const changed = new Map<string, Map<string, NodeView>>()
  const sent = { clusters: '', questions: '' }
  const questions = createQuestions(sendSoon)
  let practice: Promise<Practice> | null = null
  let openPracticeDb: Database | undefined
  let timer: NodeJS.Timeout | undefined
  let closed = false

  // Opened on demand, so that a damaged practice file cannot keep the real clusters from being watched.
  function practiceDb(): Database {
    openPracticeDb ??= openDatabase(practiceDatabaseFile(folder))
    return openPracticeDb
  }

  const lists = () => ({ clusters: [...watched.values()].map((one) => one.view()), questions: questions.list() })

  function sendNow(): void {
    timer = undefined
    const current = lists()
    const ifNew = <Name extends keyof typeof sent>(name: Name) => {
      const before = sent[name]
      sent[name] = JSON.stringify(current[name])
      return sent[name] === before ? undefined : current[name]
    }
    const nodes = Object.fromEntries([...changed].map(([id, views]) => [id, [...views.values()]]))
    const update = { clusters: ifNew('clusters'), questions: ifNew('questions'), nodes }
    if (update.clusters || update.questions || changed.size > 0) send(update)
    changed.clear()
  }

  function sendSoon(): void {
    if (!closed) timer ??= setTimeout(sendNow, SEND_MS)
  }

  function watch(cluster: Cluster, configFile: string | null): void {
    const { id } = cluster
    const simulated = id === PRACTICE_ID
    const asker = questions.askerFor(() => watched.get(id)?.settings().name ?? '')
    function onChange(nodes: NodeView[]): void {
      for (const view of nodes) changed.set(id, (changed.get(id) ?? new Map()).set(view.name, view))
      sendSoon()
    }
    watched.get(id)?.close()
    const ssh = createSsh({ configFile, asker })
    watched.set(id, watchCluster({ cluster, simulated, db: simulated ? practiceDb() : db, author, ssh, onChange }))
    sendSoon()
  }

  function cluster(id: string): WatchedCluster {
    const found = watched.get(id)
    if (!found) throw new InputError('That cluster has been removed.')
    return found
  }

  function record(into: Database, body: EventBody): void {
    const supersedes = savedClusters(into).find(({ id }) => id === body.clusterId)?.eventId
    appendEvents(into, author, [{ body, occurredAt: Date.now(), supersedes }], Date.now())
  }

  async function openPractice(): Promise<string> {
    const [saved] = savedClusters(practiceDb())
    practice ??= startPractice()
    const { configFile } = await practice.catch((error: unknown) => {
      practice = null
      throw error
    })
    if (closed || watched.has(PRACTICE_ID)) return PRACTICE_ID
    const settings = saved?.settings ?? PRACTICE_SETTINGS
    if (!saved) record(practiceDb(), { type: 'cluster.saved', clusterId: PRACTICE_ID, settings })
    watch({ id: PRACTICE_ID, settings }, configFile)
    return PRACTICE_ID
  }

  async function reopenPractice(): Promise<void> {
    if (existsSync(practiceDatabaseFile(folder)) && savedClusters(practiceDb()).length > 0) await openPractice()
  }

  function closePractice(): void {
    void practice?.then((running) => running.close())
    practice = null
  }

  for (const saved of savedClusters(db)) watch(saved, saved.settings.sshConfig)
  // If it cannot start now, the error is shown when a person asks for it.
  const ready = reopenPractice().catch(() => null)

  return {
    cluster,
    openPractice,
    answer: questions.answer,
    async snapshot(): Promise<Required<FleetUpdate>> {
      await ready
      return { ...lists(), nodes: Object.fromEntries([...watched].map(([id, one]) => [id, one.nodes()])) }
    },
    save(clusterId: string | null, typed: ClusterSettings): string {
      const existing = clusterId === null ? null : cluster(clusterId)
      const before = existing?.settings()
      const id = clusterId ?? randomUUID()
      const sameConfig = before?.sshConfig === typed.sshConfig
      if (existing?.simulated && !(sameConfig && before?.hosts === typed.hosts)) {
        throw new InputError("The practice cluster's hosts are fixed. Connect a cluster to watch real ones.")
      }
      if ([...watched].some(([other, one]) => other !== id && one.settings().name === typed.name)) {
        throw new InputError(`There is already a cluster named ${typed.name}.`)
      }
      const settings = sameConfig
        ? typed
        : { ...typed, sshConfig: checkedConfigFile(typed.sshConfig ?? (existing ? null : defaultConfig)) }
      record(existing?.db ?? db, { type: 'cluster.saved', clusterId: id, settings })
      if (existing && sameConfig) existing.configure(settings)
      else watch({ id, settings }, settings.sshConfig)
      return id
    },
    remove(id: string): void {
      const removed = cluster(id)
      record(removed.db, { type: 'cluster.removed', clusterId: id })
      removed.close()
      watched.delete(id)
      changed.delete(id)
      if (removed.simulated) closePractice()
      sendSoon()
    },
    wake(): void {
      for (const one of watched.values()) one.wake()
    },
    close(): void {
      closed = true
      clearTimeout(timer)
      for (const one of watched.values()) one.close()
      closePractice()
      db.close()
      openPracticeDb?.close()
    },
  }
}
