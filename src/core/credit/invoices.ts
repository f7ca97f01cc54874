import { z } from 'zod'
import type { Aggregate, Doc } from '../journal/aggregate.ts'
import { register } from '../journal/register.ts'

const bodies = z.object({
  type: z.literal('invoice.entered'),
  clusterId: z.string(),
  /** The period's key. */
  period: z.string(),
  /** For all nodes. Null goes back to the contract's price. */
  amount: z.number().min(0).nullable(),
  currency: z.string(),
})

export type InvoiceBody = z.output<typeof bodies>
export type Invoice = Doc & Pick<InvoiceBody, 'amount' | 'currency'> & { heads: string[] }

export const invoiceId = (clusterId: string, period: string): string => JSON.stringify([clusterId, period])

export const invoices: Aggregate<InvoiceBody, Invoice> = {
  kind: 'invoice',
  prefix: 'invoice',
  bodies,
  idsOf: ({ clusterId, period }) => [invoiceId(clusterId, period)],
  fold(id, events) {
    const { current, heads, conflicts } = register(`invoice for ${events[0]?.body.period}`, events, ({ body }) =>
      body.amount === null ? 'none' : `${body.amount} ${body.currency}`,
    )
    if (!current) return null
    const { clusterId, amount, currency } = current.body
    return { id, clusterId, at: current.occurredAt, amount, currency, heads, conflicts }
  },
}
