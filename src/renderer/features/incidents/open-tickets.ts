import type { TicketView } from '../../../core/tickets/view.ts'
import { ticketName } from '../../../core/tickets/words.ts'

/** What resolving an incident leaves behind: a sentence for each ticket that is not closed. */
export const openTicketWarnings = (tickets: Pick<TicketView, 'id' | 'number' | 'status' | 'clocks'>[]): string[] =>
  tickets
    .filter(({ status }) => status !== 'closed')
    .map((ticket) =>
      ticket.clocks.some(({ endedAt }) => endedAt === null)
        ? `Ticket ${ticketName(ticket)} is still open, and its clocks go on until you log a fix or close it.`
        : `Ticket ${ticketName(ticket)} is still open, and stays so until you close it.`,
    )
