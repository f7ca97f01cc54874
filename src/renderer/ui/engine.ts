import type { Bridge, Replies, Request, RequestName } from '../../core/api.ts'

declare global {
  interface Window {
    warroom: Bridge
  }
}

/** Asks the engine, and throws its message if it refuses. */
export async function call<Name extends RequestName>(name: Name, request: Request<Name>): Promise<Replies[Name]> {
  const start = performance.now()
  const outcome = await window.warroom.call(name, request)
  // For the profiler and the benchmark, which are told at once. Kept, these would pile up for ever.
  performance.measure(name, { start })
  performance.clearMeasures(name)
  if (!outcome.ok) throw new Error(outcome.message)
  return outcome.value
}
