import { useState } from 'react'
import { messageOf } from '../../core/input-error.ts'

/** Runs one request at a time for a form, and keeps its error to show in place. */
export function useAction() {
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string | null>(null)
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (busy) return
    setBusy(true)
    setError(null)
    try {
      await work()
    } catch (failure) {
      setError(messageOf(failure))
    } finally {
      setBusy(false)
    }
  }
  return { run, busy, error }
}
