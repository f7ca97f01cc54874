// Notes that are being written. They outlast a change of screen, a merge and a restart.
import { create } from 'zustand'
import { persist } from 'zustand/middleware'

/** `when` is null for a note of the present. */
export type Draft = { text: string; when: string | null }

/** By the id of the incident, or of the note that is being corrected. */
export const useDrafts = create<{ drafts: Record<string, Draft> }>()(
  persist(() => ({ drafts: {} }), { name: 'warroom.notes' }),
)

export function keepDraft(key: string, draft: Draft | null): void {
  const { [key]: _, ...others } = useDrafts.getState().drafts
  useDrafts.setState({ drafts: draft ? { ...others, [key]: draft } : others })
}
