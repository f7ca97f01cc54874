export const evidenceRequests = {}

export type EvidenceReplies = Record<never, never>
