// Which GPUs a node has had, and when.
import { z } from 'zod'
import type { Aggregate, Doc } from '../journal/aggregate.ts'
import { id } from '../request-parts.ts'
import { type Card, card, cardOf, keyOf, sameCard } from './cards.ts'

const sighting = z.object({
  type: z.literal('hardware.seen'),
  clusterId: id,
  node: z.string(),
  bootId: z.string(),
  instanceId: z.string().nullable(),
  /** Those that answered. */
  gpus: z.array(card).max(256),
})

export type Sighting = z.output<typeof sighting>

export type CardStay = Card & {
  from: number
  /** The boot in which it came. */
  bootId: string
  until: number | null
  /** Whether it took another card's place, or came with a new instance. */
  delivered: boolean
}

export type CardSwap = { at: number; previousBootId: string; removed: Card[]; added: Card[] }

export type Inventory = Doc & {
  clusterId: string
  node: string
  /** As last seen. */
  bootId: string
  instanceId: string | null
  seenAt: number
  /** The instance and the boot in which a card last answered. */
  cardsSeenIn: { instanceId: string | null; bootId: string }
  stays: CardStay[]
  swaps: CardSwap[]
}

export const inventoryId = (clusterId: string, node: string): string => JSON.stringify([clusterId, node])

/** A card that merely fails to answer is still in the node. It has left when another has taken its place. */
export function cardChanges(before: Inventory | undefined, { gpus, instanceId }: Sighting) {
  const held = before?.stays.filter(({ until }) => until === null) ?? []
  const named = gpus.filter(keyOf)
  const added = named.filter((gpu) => !held.some((stay) => sameCard(stay, gpu)))
  const absent = held.filter((stay) => !named.some((gpu) => sameCard(stay, gpu)))
  const earlierInstance = before?.cardsSeenIn.instanceId
  const newInstance = Boolean(named.length > 0 && earlierInstance && instanceId && earlierInstance !== instanceId)
  const allGone = newInstance || (added.length > 0 && (added.length >= absent.length || absent.length === held.length))
  const removed = absent.filter((stay) => allGone || added.some(({ pciBusId }) => pciBusId === stay.pciBusId))
  return { held, named, added, removed, newInstance }
}

function take(inventory: Inventory, seen: Sighting, at: number): void {
  const { bootId, instanceId } = seen
  const { held, named, added, removed, newInstance } = cardChanges(inventory, seen)
  const swapped = removed.length > 0 && added.length > 0
  if (swapped) {
    inventory.swaps.push({ at, previousBootId: inventory.cardsSeenIn.bootId, removed: removed.map(cardOf), added })
  }
  for (const stay of newInstance ? held : removed) stay.until = at
  for (const gpu of newInstance ? named : added) {
    inventory.stays.push({ ...gpu, from: at, bootId, until: null, delivered: swapped || newInstance })
  }
  if (named.length > 0) inventory.cardsSeenIn = { bootId, instanceId: instanceId ?? inventory.cardsSeenIn.instanceId }
  inventory.instanceId = instanceId ?? (bootId === inventory.bootId ? inventory.instanceId : null)
  inventory.bootId = bootId
  inventory.seenAt = at
}

export const inventories: Aggregate<Sighting, Inventory> = {
  kind: 'inventory',
  prefix: 'hardware',
  bodies: sighting,
  idsOf: ({ clusterId, node }) => [inventoryId(clusterId, node)],
  fold(id, events) {
    const inOrder = events.toSorted((a, b) => a.occurredAt - b.occurredAt)
    const [first] = inOrder
    if (!first) return null
    const { clusterId, node, bootId, instanceId } = first.body
    const at = first.occurredAt
    const inventory: Inventory = {
      id,
      clusterId,
      at,
      node,
      bootId,
      instanceId,
      seenAt: at,
      cardsSeenIn: { bootId, instanceId },
      stays: [],
      swaps: [],
    }
    for (const { body, occurredAt } of inOrder) take(inventory, body, occurredAt)
    return inventory
  },
}
