import { InputError } from '../input-error.ts'

/** Far above any real cluster, and low enough that a slip of the finger cannot freeze the app. */
export const MAX_HOSTS = 100_000

const MAX_NAME_LENGTH = 255

// Names reach ssh and ProxyCommand, so nothing that a shell or an option parser would act on may pass.
const FORBIDDEN = /[^\p{L}\p{M}\d._:@%+-]/u

/** Quotes what a person typed, cut short and with control characters made visible. */
export const quote = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text)

export const tooManyHosts = (subject: string): InputError =>
  new InputError(`${subject} has over ${MAX_HOSTS.toLocaleString('en')} names, the most that a host list may hold.`)

function describeCharacter(character: string): string {
  if (/[ -~]/.test(character)) return quote(character)
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`
}

/** Why this cannot be a host's name, as the rest of a sentence about it. Null for a good name. */
export function nameProblem(name: string): string | null {
  if (name === '') return 'is an empty name'
  if (name.startsWith('@')) return 'is a node group, and groups are not looked up: list its hosts'
  if (name.startsWith('-') || name.includes('@-')) return 'starts with "-", which ssh would take for an option'
  if (name.endsWith('@')) return 'has no host after the "@"'
  const forbidden = FORBIDDEN.exec(name)
  if (forbidden) return `has the character ${describeCharacter(forbidden[0])}, which a host name cannot have`
  return name.length > MAX_NAME_LENGTH ? `is longer than ${MAX_NAME_LENGTH} characters` : null
}
