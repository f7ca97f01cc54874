import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'

const hasProc = existsSync('/proc/self/stat')

/** One /proc file of every process that can be read. */
function readProc(file: string): [pid: number, text: string][] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid): [number, string][] => {
      try {
        return [[Number(pid), readFileSync(`/proc/${pid}/${file}`, 'latin1')]]
      } catch {
        return []
      }
    })
}

function parents(): [pid: number, parent: number][] {
  if (hasProc) return readProc('stat').map(([pid, stat]) => [pid, Number(stat.split(') ').at(-1)?.split(' ')[1])])
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' })
  return [...table.matchAll(/(\d+) +(\d+)/g)].map((row) => [Number(row[1]), Number(row[2])])
}

export function signalAll(pids: Iterable<number>, signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal)
    } catch {
      // It ended meanwhile.
    }
  }
}

/** Stops processes with all their descendants. Each is stopped before its children are listed, so none escapes. */
export function stopTrees(roots: number[]): number[] {
  const stopped = new Set<number>()
  for (let next = roots; next.length > 0; ) {
    signalAll(next, 'SIGSTOP')
    for (const pid of next) stopped.add(pid)
    next = parents().flatMap(([pid, parent]) => (stopped.has(parent) && !stopped.has(pid) ? [pid] : []))
  }
  return [...stopped]
}

/** Finds the commands that outlived their connection, and so lost their parent, by a variable that they inherited. */
export function markedWith(variable: string): number[] {
  return hasProc ? readProc('environ').flatMap(([pid, text]) => (text.split('\0').includes(variable) ? [pid] : [])) : []
}
