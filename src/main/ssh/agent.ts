// ssh2's agent client hides the keys that it cannot use, and cannot be cancelled while an agent waits for a person.
import { connect } from 'node:net'
import { readFields, writeNumber, writeString } from './key-blob.ts'

const LIST = 11
const LISTED = 12
const SIGN = 13
const SIGNED = 14
const RSA_FLAGS: Record<string, number> = { sha256: 2, sha512: 4 }

/** Listing needs no person, so an agent that takes longer is stuck, as one forwarded over a dead connection is. */
const LIST_MS = 10_000

function request(
  path: string,
  message: Buffer,
  expected: number,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const socket = connect({ path, timeout: timeoutMs })
    const abort = () => socket.destroy()
    signal.addEventListener('abort', abort, { once: true })
    let reply = Buffer.alloc(0)
    socket.on('data', (chunk: Buffer) => {
      reply = Buffer.concat([reply, chunk])
      if (reply.length < 5 || reply.length < 4 + reply.readUInt32BE(0)) return
      if (reply[4] === expected) resolve(reply.subarray(5))
      else reject(new Error('the agent refused'))
      socket.destroy()
    })
    socket.on('timeout', abort).on('error', reject)
    socket.on('close', () => {
      signal.removeEventListener('abort', abort)
      reject(new Error('the agent did not answer'))
    })
    socket.write(writeString(message))
  })
}

export async function listAgentKeys(path: string, signal: AbortSignal): Promise<{ blob: Buffer; comment: string }[]> {
  const fields = readFields(await request(path, Buffer.of(LIST), LISTED, LIST_MS, signal))
  return Array.from({ length: fields.number() }, () => ({ blob: fields.string(), comment: fields.string().toString() }))
}

/** `hash` is set for RSA keys only. */
export async function signWithAgent(
  path: string,
  blob: Buffer,
  data: Buffer,
  hash: string | undefined,
  signal: AbortSignal,
): Promise<Buffer> {
  const message = Buffer.concat([
    Buffer.of(SIGN),
    writeString(blob),
    writeString(data),
    writeNumber(RSA_FLAGS[hash ?? ''] ?? 0),
  ])
  const signature = readFields(readFields(await request(path, message, SIGNED, 0, signal)).string())
  // The algorithm's name comes first, and ssh2 adds that itself.
  signature.string()
  return signature.string()
}
