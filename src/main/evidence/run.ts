// Runs one script over a channel of its own. The deadline is kept here, because a stuck process cannot be killed.
import { randomBytes } from 'node:crypto'
import { messageOf } from '../../core/input-error.ts'
import { shellQuote } from '../../core/shell-quote.ts'
import type { Channel, Transport } from '../ssh/transport.ts'

export type Job = {
  /** One line of POSIX shell. */
  script: string
  deadlineS: number
  maxBytes: number
  /** A holder of the lock is waited for this long, which is also how long its other users wait before they cry hang. */
  lock?: { file: string; patienceS: number }
}

export type Ran = {
  /** `busy`: the lock stayed taken. `unstarted`: the shell never came to the script. */
  end: 'exited' | 'hung' | 'cut-off' | 'too-large' | 'busy' | 'unstarted'
  status: number | null
  output: Buffer
  errors: string
}

export type Running = { ended: Promise<Ran> /** Ends it now, with what has come so far. */; stop(): Ran }

const BUSY = 75
const LOGIN_S = 20
const MAX_ERROR_CHARS = 8000

// The system's folders come first, so that a dead mount in the user's PATH cannot hang a command.
const PREAMBLE = 'cd /; export LC_ALL=C PATH=/usr/bin:/bin:/usr/sbin:/sbin:/usr/local/bin:"$PATH"'

/** The mark parts the output from login noise, and tells that the lock has been taken. */
function lineOf({ script, deadlineS, lock }: Job, mark: string): string {
  const marked = `echo ${mark}; ${script}`
  const start = `${PREAMBLE}; echo ${mark} >&2`
  if (!lock) return `${start}; { ${marked}; } </dev/null\n`
  const file = shellQuote(lock.file)
  // Probes judge a holder by the file's time. Dated ahead, it makes them call this one hung only at its own deadline.
  const aheadS = Math.max(0, Math.ceil(deadlineS - lock.patienceS))
  const held = `touch -c -d @$(($(date +%s) + ${aheadS})) ${file} 2>/dev/null; ${marked}`
  return `${start}; flock -w ${lock.patienceS} -E ${BUSY} ${file} sh -c ${shellQuote(held)} </dev/null\n`
}

export function runOnNode(transport: Transport, job: Job): Running {
  const mark = `warroom-${randomBytes(8).toString('hex')}`
  const markLine = Buffer.from(`${mark}\n`)
  const { promise: ended, resolve } = Promise.withResolvers<Ran>()
  const chunks: Buffer[] = []
  let size = 0
  let noise: Buffer | null = Buffer.alloc(0)
  let errors = ''
  let channel: Channel | undefined
  let result: Ran | undefined
  let timer = setTimeout(() => finish('hung'), (LOGIN_S + (job.lock?.patienceS ?? 0)) * 1000)

  function finish(end: Ran['end'], status: number | null = null): Ran {
    if (result) return result
    clearTimeout(timer)
    result = {
      end: noise === null ? end : status === BUSY ? 'busy' : 'unstarted',
      status,
      output: Buffer.concat(chunks, Math.min(size, job.maxBytes)),
      errors: errors.split(`${mark}\n`).at(-1)?.trim() ?? '',
    }
    channel?.close()
    resolve(result)
    return result
  }

  function take(chunk: Buffer): void {
    if (result) return
    if (noise) {
      const text = Buffer.concat([noise, chunk])
      const at = text.indexOf(markLine)
      noise = at < 0 ? text.subarray(-markLine.length) : null
      if (noise) return
      clearTimeout(timer)
      timer = setTimeout(() => finish('hung'), job.deadlineS * 1000)
      take(text.subarray(at + markLine.length))
      return
    }
    chunks.push(chunk)
    size += chunk.length
    if (size > job.maxBytes) finish('too-large')
  }

  transport.exec('sh').then(
    (opened) => {
      channel = opened
      if (result) return opened.close()
      opened.stdout.on('data', take)
      opened.stderr.setEncoding('utf8').on('data', (text: string) => {
        errors = (errors + text).slice(-MAX_ERROR_CHARS)
      })
      opened.stdin.end(lineOf(job, mark))
      void opened.closed.then((status) => finish(status === null ? 'cut-off' : 'exited', status))
    },
    (error: unknown) => {
      errors = messageOf(error)
      finish('unstarted')
    },
  )
  return { ended, stop: () => finish('cut-off') }
}
