import { type ChildProcess, spawn } from 'node:child_process'
import { failureOf, proxyFailure } from '../../core/ssh/network-failures.ts'
import { createRelay, type Wire } from './wire.ts'

const STDERR_CHARS = 2_000
/** How long a command's last words are awaited. A ControlPersist master can keep its stderr open for hours. */
const LAST_WORDS_MS = 500

const isWindows = process.platform === 'win32'

function start(command: string) {
  if (isWindows) return spawn(command, { shell: true, windowsHide: true })
  // In a group of its own, so that a wrapper script's children can be ended with it.
  return spawn(process.env.SHELL || '/bin/sh', ['-c', `exec ${command}`], { detached: true })
}

function end(child: ChildProcess): void {
  for (const pipe of child.stdio) pipe?.destroy()
  child.unref()
  if (child.pid === undefined) return
  try {
    if (isWindows) child.kill()
    else process.kill(-child.pid, 'SIGTERM')
  } catch {
    // It has ended already.
  }
}

export function dialCommand(command: string): Wire {
  const child = start(command)
  let stderr = ''
  let heard = false
  let lastWords: NodeJS.Timeout | undefined
  const { stream, attach } = createRelay(() => {
    clearTimeout(lastWords)
    end(child)
  })
  attach(child.stdout, child.stdin)
  child.stdout.once('data', () => {
    heard = true
  })
  child.stdout.on('end', () => {
    if (!stream.destroyed) lastWords = setTimeout(() => stream.destroy(), LAST_WORDS_MS)
  })
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-STDERR_CHARS)
  })
  child.on('error', (error) => {
    stderr += error.message
    stream.destroy()
  })
  child.on('close', () => stream.destroy())

  return {
    stream,
    diagnose(timedOut) {
      if (heard && !child.exitCode) return null
      const status = child.exitCode !== null && `It exited with status ${child.exitCode}`
      const evidence = [`ProxyCommand ${command}`, stderr.trim(), status].filter(Boolean).join('\n')
      return timedOut ? failureOf('timeout', evidence) : proxyFailure(stderr, evidence)
    },
  }
}
