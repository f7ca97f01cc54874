import { create } from 'zustand'
import { persist } from 'zustand/middleware'

/** Kept across restarts, because a judgement is written at the end of a shift and is in no journal. By cluster. */
export const useHandover = create<{ zone: string | null; judgements: Record<string, string> }>()(
  persist(() => ({ zone: null as string | null, judgements: {} }), { name: 'handover' }),
)

export const setZone = (zone: string | null): void => void useHandover.setState({ zone })

export function setJudgement(clusterId: string, text: string): void {
  useHandover.setState(({ judgements }) => ({ judgements: { ...judgements, [clusterId]: text } }))
}
