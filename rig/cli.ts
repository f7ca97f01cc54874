import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'

const ENTRY = fileURLToPath(new URL('../src/main/cli/index.ts', import.meta.url))

/** Starts the command line from its source, with no terminal. */
export function startCli(dataDir: string, args: string[], input = '') {
  const child = spawn(process.execPath, [ENTRY, ...args], { env: { ...process.env, WARROOM_DATA_DIR: dataDir } })
  const printed = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      printed[name] += text
    })
  }
  child.stdin.end(input)
  const ended = once(child, 'close').then(([status]): typeof printed & { status: number | null } => ({
    ...printed,
    status,
  }))
  return { child, printed, ended }
}
