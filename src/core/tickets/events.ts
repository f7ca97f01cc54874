import { z } from 'zod'
import { id } from '../request-parts.ts'
import { WAITS } from './terms.ts'

export const CHANNELS = ['portal', 'email', 'chat', 'phone', 'meeting', 'other'] as const

const line = (what: string) =>
  z
    .string()
    .trim()
    .min(1, `The ${what} is empty.`)
    .max(300, `The ${what} has over 300 characters.`)
    .regex(/^\P{Cc}*$/u, `The ${what} must be one line.`)

export const messageText = z.string().max(100_000, 'The text has over 100,000 characters.')

export const filing = z.object({
  /** The provider's. A ticket sent by e-mail has none until they answer. */
  number: line('ticket number').nullable().default(null),
  link: z
    .url({ protocol: /^https$/, error: 'The link must start with https://.' })
    .max(2000)
    .nullable()
    .default(null),
  severity: line('severity').nullable().default(null),
  /** What was sent. */
  text: messageText.default(''),
})

const noted = z.object({ text: messageText.default('') })

export const entry = z.discriminatedUnion('kind', [
  noted.extend({
    kind: z.literal('reply'),
    from: z.enum(['provider', 'us']),
    channel: z.enum(CHANNELS),
    automatic: z.boolean().default(false),
    /** The provider needs something from us, and waits until we reply. */
    asks: z.boolean().default(false),
  }),
  noted.extend({ kind: z.literal('paused'), wait: z.enum(WAITS) }),
  noted.extend({ kind: z.literal('severity'), severity: line('severity') }),
  noted.extend({ kind: z.literal('escalated'), role: line('role'), sent: messageText.default('') }),
  noted.extend({ kind: z.enum(['resumed', 'replaced', 'fixed', 'closed', 'reopened']) }),
])

/** A correction repeats the event with the same ids, and supersedes it. Null withdraws. */
export const ticketBodies = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('ticket.filed'),
    ticketId: id,
    incidentId: id,
    clusterId: id.nullable(),
    filing: filing.nullable(),
  }),
  z.object({ type: z.literal('ticket.logged'), ticketId: id, entryId: id, entry: entry.nullable() }),
])

export type TicketBody = z.output<typeof ticketBodies>
export type Filing = z.output<typeof filing>
export type Entry = z.output<typeof entry>
export type Logged = Entry & { id: string; at: number; author: string }
