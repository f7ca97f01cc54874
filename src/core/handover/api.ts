export const handoverRequests = {}

export type HandoverReplies = Record<never, never>
