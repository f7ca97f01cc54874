import { create } from 'zustand'

/** The key of the open node's finding that the mute dialog is asking about. */
export const useMuting = create<{ key: string | null }>(() => ({ key: null }))

export const askToMute = (key: string | null): void => useMuting.setState({ key })
