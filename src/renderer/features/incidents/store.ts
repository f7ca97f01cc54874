import { create } from 'zustand'
import { showScreen } from '../../app/navigation.ts'

export const useIncidents = create<{ openId: string | null }>(() => ({ openId: null }))

export function showIncident(openId: string | null): void {
  useIncidents.setState({ openId })
  showScreen('incidents')
}
