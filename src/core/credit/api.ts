export const creditRequests = {}

export type CreditReplies = Record<never, never>
