/** Gives a place back. Calling it again does nothing. */
export type Leave = () => void

export type Gate = (signal: AbortSignal) => Promise<Leave>

type GateOptions = {
  /** A place is given back by itself after this long. */
  leaseMs?: number
  /** Admits those who wait in random order, not first come first. */
  shuffled?: boolean
}

/** Lets `size` callers in at a time. An aborted caller leaves the queue. */
export function createGate(size: number, { leaseMs, shuffled }: GateOptions = {}): Gate {
  const queue: (() => void)[] = []
  let inside = 0

  function admit(): Leave {
    inside++
    let left = false
    const lease = leaseMs === undefined ? undefined : setTimeout(leave, leaseMs)
    function leave() {
      if (left) return
      left = true
      clearTimeout(lease)
      inside--
      queue.splice(shuffled ? Math.floor(Math.random() * queue.length) : 0, 1)[0]?.()
    }
    return leave
  }

  return (signal) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted()
      if (inside < size) return resolve(admit())
      const enter = () => {
        signal.removeEventListener('abort', abort)
        resolve(admit())
      }
      const abort = () => {
        queue.splice(queue.indexOf(enter), 1)
        reject(signal.reason)
      }
      signal.addEventListener('abort', abort, { once: true })
      queue.push(enter)
    })
}
