import { FileSearch, LayoutGrid, type LucideIcon, SlidersHorizontal } from 'lucide-react'
import type { ComponentType } from 'react'
import type { ClusterView } from '../../core/fleet/views.ts'
import { SettingsScreen } from '../features/clusters/SettingsScreen.tsx'
import { FleetScreen } from '../features/fleet/FleetScreen.tsx'
import { SavedOutputScreen } from '../features/saved-output/SavedOutputScreen.tsx'

type Screen = { id: string; label: string; icon: LucideIcon } & (
  | { View: ComponentType }
  /** Shown for the current cluster. With no cluster, the first start is shown in its place. */
  | { OfCluster: ComponentType<{ cluster: ClusterView }> }
)

/** The rail and the command palette are both made from this list. */
export const SCREENS: Screen[] = [
  { id: 'fleet', label: 'Fleet', icon: LayoutGrid, OfCluster: FleetScreen },
  { id: 'saved-output', label: 'Read saved output', icon: FileSearch, View: SavedOutputScreen },
  { id: 'settings', label: 'Cluster settings', icon: SlidersHorizontal, OfCluster: SettingsScreen },
]

export const screensOnOffer = (hasCluster: boolean): Screen[] =>
  SCREENS.filter((screen) => hasCluster || 'View' in screen || screen.id === 'fleet')
