import { create } from 'zustand'

export type Draft = {
  text: string
  /** The version that the editing began from, with its heads as they were then. */
  base: { versionId: string; heads: string[] } | null
}

/** With no draft, the editor shows the chosen version, or else the one in force. */
export type Editing = { draft?: Draft; chosenId?: string }

/** By cluster id, and outside the screen, so that typing outlives a change of screen or cluster. */
export const useEditing = create<{ byCluster: Record<string, Editing | undefined>; tab: 'form' | 'yaml' }>(() => ({
  byCluster: {},
  tab: 'form',
}))

export function setEditing(clusterId: string, editing: Editing): void {
  useEditing.setState(({ byCluster }) => ({ byCluster: { ...byCluster, [clusterId]: editing } }))
}

export const showTab = (tab: 'form' | 'yaml'): void => useEditing.setState({ tab })
