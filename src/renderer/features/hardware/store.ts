import { create } from 'zustand'
import { showScreen } from '../../app/navigation.ts'

/** The UUID or serial of the GPU whose history is open. */
export const useHardware = create<{ gpu: string | null }>(() => ({ gpu: null }))

export function showGpu(gpu: string | null): void {
  useHardware.setState({ gpu })
  showScreen('hardware')
}
