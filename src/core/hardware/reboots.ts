// Reboots and swaps during an incident, for its timeline.
import { z } from 'zod'
import { nodeList } from '../incidents/node-list.ts'
import type { Aggregate, Doc, TimelineEntry } from '../journal/aggregate.ts'
import { id } from '../request-parts.ts'
import { plural } from '../words.ts'
import { card, cardList, keyOf } from './cards.ts'

const reboot = z.object({
  type: z.literal('reboot.seen'),
  clusterId: id,
  incidentId: id,
  node: z.string(),
  bootId: z.string(),
  /** False where cards changed with no new boot. */
  rebooted: z.boolean(),
  newInstanceId: z.string().nullable(),
  /** How many GPUs answered, or null where they were not counted. */
  answering: z.int().nullable(),
  removed: z.array(card),
  added: z.array(card),
})

export type Reboot = z.output<typeof reboot>

/** Nodes that are rebooted together are told as one line. */
const TOGETHER_MS = 10 * 60_000

function wordsOf({ rebooted, newInstanceId, answering, removed, added }: Reboot): { what: string; text: string } {
  const swapped = removed.length > 0 && added.length > 0
  const lines = [
    newInstanceId && `The instance is now ${newInstanceId}.`,
    swapped && `Out: ${cardList(removed)}. In: ${cardList(added)}.`,
    answering !== null && `${plural(answering, 'GPU')} answered afterwards.`,
  ]
  const how = newInstanceId ? 'Replaced' : 'Rebooted'
  const what = rebooted ? (swapped ? `${how} with other GPUs` : how) : 'GPUs swapped'
  return { what, text: lines.filter(Boolean).join(' ') }
}

export const reboots: Aggregate<Reboot, Doc & { timeline: TimelineEntry[] }> = {
  kind: 'reboots',
  prefix: 'reboot',
  bodies: reboot,
  idsOf: ({ incidentId }) => [`${incidentId} reboots`],
  fold(id, events) {
    const inOrder = events.toSorted((a, b) => a.occurredAt - b.occurredAt)
    const [first] = inOrder
    if (!first) return null
    const told = new Set<string>()
    const runs: { id: string; at: number; author: string; what: string; text: string; nodes: string[] }[] = []
    for (const { id, occurredAt: at, author, body } of inOrder) {
      // Two monitors see the same reboot.
      const key = JSON.stringify([body.node, body.bootId, body.added.map(keyOf)])
      if (told.has(key)) continue
      told.add(key)
      const { what, text } = wordsOf(body)
      const run = runs.findLast((one) => one.what === what && one.text === text && at - one.at <= TOGETHER_MS)
      if (run && !run.nodes.includes(body.node)) run.nodes.push(body.node)
      else runs.push({ id, at, author, what, text, nodes: [body.node] })
    }
    const { clusterId, incidentId } = first.body
    const timeline = runs.map(({ what, nodes, ...run }) => ({
      ...run,
      kind: 'reboot',
      title: `${what}: ${nodeList(nodes)}`,
    }))
    return { id, clusterId, incidentId, at: first.occurredAt, timeline }
  },
  words: ({ timeline }) => timeline.flatMap(({ title, text }) => [title, text]).join('\n'),
}
