import { messageOf } from '../../core/input-error.ts'
import type { Failure } from '../../core/ssh/failure.ts'
import { failureOf } from '../../core/ssh/network-failures.ts'

/** Carries a failure up to the link that reports it. */
export class SshError extends Error {
  override name = 'SshError'
  readonly failure: Failure

  constructor(failure: Failure) {
    super(failure.summary)
    this.failure = failure
  }
}

export const failureFrom = (error: unknown): Failure =>
  error instanceof SshError ? error.failure : failureOf('closed', messageOf(error))
