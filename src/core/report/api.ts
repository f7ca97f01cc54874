export const reportRequests = {}

export type ReportReplies = Record<never, never>
