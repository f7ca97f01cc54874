import type { Failure } from './failure.ts'
import type { Entry } from './known-hosts.ts'
import type { NewHostKey } from './questions.ts'

type Recorded = Entry & { fingerprint: string }

const BLOCKED = { jump: null, pathWorks: true, retrying: false }

/** A command for a person to paste. Double quotes are the only kind that both of Windows' shells know. */
export function commandLine(words: string[], platform: string): string {
  const quote = (word: string) => (platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`)
  return words.map((word) => (/^[\w@:./-]+$/.test(word) ? word : quote(word))).join(' ')
}

const offered = (key: NewHostKey) => `${key.address} offered ${key.keyType} ${key.fingerprint}`

const placeOf = ({ source }: Entry) => (source ? `${source.file} line ${source.line}` : 'memory, since Warroom started')

/** `login` is the ssh command that reaches the host. */
export function unknownKeyFailure(
  key: NewHostKey,
  why: 'strict' | 'declined' | 'nobody-to-ask',
  login: string,
): Failure {
  const compare = 'Compare the fingerprint with the one from your provider.'
  const actions = {
    strict: `StrictHostKeyChecking forbids new keys. ${compare} Then add the key to known_hosts and retry.`,
    declined: `${compare} Then retry to be asked again.`,
    'nobody-to-ask': `${compare} Then accept it in Warroom's window, or by running once: ${login}`,
  }
  return {
    ...BLOCKED,
    kind: 'host-key-unknown',
    summary: 'The host key is not trusted yet',
    action: actions[why],
    evidence: offered(key),
  }
}

export function changedKeyFailure(key: NewHostKey, recorded: Recorded, platform: string): Failure {
  const remove = recorded.source && commandLine(['ssh-keygen', '-f', recorded.source.file, '-R', key.address], platform)
  return {
    ...BLOCKED,
    kind: 'host-key-changed',
    summary: 'The host key has changed',
    action:
      'Either the machine was replaced or reinstalled, or someone is intercepting the connection. ' +
      `Confirm the new fingerprint with your provider. ${remove ? `Then remove the old key and retry: ${remove}` : 'Then retry.'}`,
    evidence: `${offered(key)}\nExpected ${recorded.type} ${recorded.fingerprint}, from ${placeOf(recorded)}`,
  }
}

export function revokedKeyFailure(key: NewHostKey, recorded: Entry): Failure {
  return {
    ...BLOCKED,
    kind: 'host-key-revoked',
    summary: 'The host key is revoked',
    action: "A revoked key may have been stolen. Do not connect until the host's administrator has replaced it.",
    evidence: `${offered(key)}\nMarked @revoked in ${placeOf(recorded)}`,
  }
}
