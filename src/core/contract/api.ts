export const contractRequests = {}

export type ContractReplies = Record<never, never>
