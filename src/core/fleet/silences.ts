import type { Mute } from './views.ts'

/** What people have muted or cleared on one node, by the finding's key. */
export type Silences = {
  mutes: Map<string, Mute>
  clearances: Map<string, { bootId: string; mark: number }>
}

export const noSilences = (): Silences => ({ mutes: new Map(), clearances: new Map() })
