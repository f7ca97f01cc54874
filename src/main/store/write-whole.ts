import { randomUUID } from 'node:crypto'
import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { InputError, messageOf } from '../../core/input-error.ts'

/** Whatever happens, the file is either what it was or all of the content. It is never one of the `kept` files. */
export async function writeWhole(file: string, content: Uint8Array | string, kept: string[] = []): Promise<void> {
  const real = (path: string) => realpath(path).catch(() => resolve(path))
  const target = await real(file)
  if ((await Promise.all(kept.map(real))).includes(target)) {
    throw new InputError(`${file} is Warroom's own database. Choose another name.`)
  }
  const existing = await stat(target).catch(() => null)
  if (existing && !existing.isFile()) throw new InputError(`Cannot write ${file}: it is not a plain file.`)
  const folder = await stat(dirname(target)).catch(() => null)
  if (!folder?.isDirectory()) throw new InputError(`Cannot write ${file}: there is no folder ${dirname(file)}.`)
  const partial = join(dirname(target), `.warroom-${randomUUID()}.partial`)
  try {
    await writeFile(partial, content, { flush: true, mode: existing?.mode })
    await rename(partial, target)
  } catch (error) {
    await rm(partial, { force: true })
    throw new Error(`Cannot write ${file}: ${messageOf(error)}. It was not changed.`, { cause: error })
  }
}
