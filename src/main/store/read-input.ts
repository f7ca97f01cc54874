import { createReadStream } from 'node:fs'
import { InputError, messageOf } from '../../core/input-error.ts'
import { bytes } from '../../core/words.ts'

/** A file that a person named, or standard input for "-". Reading stops at the limit. */
export async function readInput(file: string, maxBytes: number): Promise<Uint8Array> {
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      size += chunk.length
      if (size > maxBytes) throw new Error(`it is over the limit of ${bytes(maxBytes)}`)
      chunks.push(chunk)
    }
  } catch (error) {
    throw new InputError(`Cannot read ${file}: ${messageOf(error)}`)
  }
  return Buffer.concat(chunks)
}

export const readInputText = async (file: string, maxBytes: number): Promise<string> =>
  new TextDecoder().decode(await readInput(file, maxBytes))
