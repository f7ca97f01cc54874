import { create } from 'zustand'
import { type Inspection, MAX_INSPECT_BYTES } from '../../../core/fleet/api.ts'
import { messageOf } from '../../../core/input-error.ts'
import { showScreen } from '../../app/navigation.ts'
import { call } from '../../ui/engine.ts'

/** A text area with more than this makes typing and layout slow, so longer text is held and only previewed. */
export const MAX_EDITABLE_CHARACTERS = 100_000

type State = {
  text: string
  source: string
  reading: boolean
  inspection: Inspection | null
  error: string | null
}

const BLANK: State = { text: '', source: 'Typed text', reading: false, inspection: null, error: null }

export const useSavedOutput = create<State>(() => BLANK)

let latest = 0

/** Findings belong to the text that they came from, so they go when it changes. */
export function setText(text: string): void {
  latest++
  useSavedOutput.setState({ ...BLANK, text })
}

async function read(source: string, bytes: number, load: () => Promise<string>): Promise<void> {
  const turn = ++latest
  const set = (change: Partial<State>) => turn === latest && useSavedOutput.setState(change)
  showScreen('saved-output')
  set({ reading: true, inspection: null, error: null })
  try {
    if (bytes > MAX_INSPECT_BYTES) {
      throw new Error(`${source} was not read: saved output is limited to ${MAX_INSPECT_BYTES / 2 ** 20} MiB.`)
    }
    const text = await load()
    set({ text, source })
    set({ inspection: await call('inspect', { text }), reading: false })
  } catch (error) {
    set({ error: messageOf(error), reading: false })
  }
}

export const readText = (text: string, source: string) => read(source, text.length, async () => text)
export const readFile = (file: File) => read(file.name, file.size, () => file.text())
