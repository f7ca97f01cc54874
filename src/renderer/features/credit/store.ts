import { create } from 'zustand'
import { showScreen } from '../../app/navigation.ts'

/** By cluster: the month in view. With none, it is the one that is running. */
export const useMonths = create<Record<string, string | undefined>>(() => ({}))

export function showMonth(clusterId: string, month: string | undefined): void {
  useMonths.setState({ [clusterId]: month })
  showScreen('month')
}
