import type { EvidenceItem, NodeIdentity } from '../../core/evidence/events.ts'
import { bytes, duration, firstLine } from '../../core/words.ts'
import type { Job, Ran } from './run.ts'

/** An item before its file is on disk. */
export type Taken = Omit<EvidenceItem, 'name' | 'file'> & { output: Buffer; identity?: NodeIdentity }

export const notCaptured = (reason: string, detail: string): Taken => ({
  outcome: 'not-captured',
  reason,
  detail,
  command: null,
  output: Buffer.alloc(0),
})

/** A command that failed still keeps what it said, since "Failed to initialize NVML" is evidence too. */
export function outcomeOf(command: string, { end, status, output, errors }: Ran, job: Job): Taken {
  const as = (outcome: Taken['outcome'], reason: string | null, detail: string): Taken => ({
    outcome,
    reason,
    detail,
    command,
    output,
  })
  const kept = output.length > 0 ? 'What it had printed is kept.' : 'It had printed nothing.'
  switch (end) {
    case 'hung': {
      const time = duration(job.deadlineS * 1000)
      return as('partial', `hung ${time}`, `${command} had not ended after ${time}. ${kept}`)
    }
    case 'cut-off':
      return as('partial', 'cut off', `The connection ended, or ${command} was killed. ${kept}`)
    case 'too-large':
      return as('partial', 'too large', `Only the first ${bytes(job.maxBytes)} are kept.`)
    case 'busy':
      return as('not-captured', 'busy', 'An earlier call has not ended, and a second would only get stuck behind it.')
    case 'unstarted':
      return as('not-captured', 'no shell', `No shell came up on the node. ${firstLine(errors)}`.trim())
    case 'exited': {
      if (status === 0) return as('complete', null, firstLine(errors))
      if (status === 127) return as('refused', 'not installed', `${command} was not found on the node.`)
      const said = firstLine(errors) || firstLine(output.subarray(0, 2000).toString())
      return as('refused', `exit ${status}`, `${command} said: ${said || 'nothing'}`)
    }
  }
}
