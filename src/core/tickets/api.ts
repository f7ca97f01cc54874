export const ticketRequests = {}

export type TicketReplies = Record<never, never>
