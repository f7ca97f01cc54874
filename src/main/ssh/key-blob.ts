import { createHash } from 'node:crypto'

/** A length and its bytes, the unit of SSH's wire format. */
export function writeString(bytes: Buffer): Buffer {
  return Buffer.concat([writeNumber(bytes.length), bytes])
}

export function writeNumber(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

/** Reads fields in turn. Throws on data that is cut short. */
export function readFields(bytes: Buffer) {
  let at = 0
  function number(): number {
    at += 4
    return bytes.readUInt32BE(at - 4)
  }
  function string(): Buffer {
    const length = number()
    at += length
    if (at > bytes.length) throw new RangeError('The data is cut short')
    return bytes.subarray(at - length, at)
  }
  return { number, string }
}

export const typeOf = (blob: Buffer): string => readFields(blob).string().toString()

/** As `ssh-keygen -l` prints it. */
export function fingerprintOf(blob: Buffer): string {
  return `SHA256:${createHash('sha256').update(blob).digest('base64').replace(/=+$/, '')}`
}
