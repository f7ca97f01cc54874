export const hardwareRequests = {}

export type HardwareReplies = Record<never, never>
