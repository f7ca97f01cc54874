import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { InputError } from '../../core/input-error.ts'

/** The full path of an ssh_config as a person typed it. Null, for the user's own, stays null. */
export function checkedConfigFile(typed: string | null): string | null {
  // OpenSSH takes the word to mean no configuration at all.
  if (typed === null || typed === 'none') return typed
  const file = resolve(typed.replace(/^~(?=$|[/\\])/, () => homedir()))
  const found = statSync(file, { throwIfNoEntry: false })
  if (!found || found.isDirectory()) throw new InputError(`There is no ssh_config file at ${file}.`)
  return file
}
