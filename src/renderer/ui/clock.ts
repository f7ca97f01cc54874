import { create } from 'zustand'

/** One timer for the whole window. Select the text made from it, so that a view redraws only when its text changes. */
export const useClock = create<{ now: number }>(() => ({ now: Date.now() }))

function tick(): void {
  const now = Date.now()
  useClock.setState({ now })
  setTimeout(tick, 1000 - (now % 1000))
}
tick()
