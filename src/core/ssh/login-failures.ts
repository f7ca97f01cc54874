import type { Failure } from './failure.ts'

/** A key that could not be offered, or could not sign. */
export type Skipped = {
  label: string
  why: 'locked' | 'certificate' | 'security-key' | 'unreadable' | 'agent'
  detail: string
}

export type LoginReport = {
  address: string
  /** What the server last said it would take. */
  methods: string[]
  refused: string[]
  /** A key that the server took, but that did not complete the login. */
  accepted: string | null
  untried: number
  skipped: Skipped[]
  banner: string
}

type Wording = [summary: string, action: string]

const USE_A_KEY = 'Have a plain public key authorised for this account, then retry.'

/** In the order in which they are blamed. */
const BY_SKIPPED: [Skipped['why'], Wording][] = [
  [
    'locked',
    [
      'The key needs its passphrase',
      'Add the key to your agent with ssh-add, or retry in the window and enter the passphrase.',
    ],
  ],
  ['certificate', ['The login may need a certificate, which Warroom cannot use yet', USE_A_KEY]],
  ['security-key', ['The login may need a security key, which Warroom cannot use yet', USE_A_KEY]],
  [
    'unreadable',
    ['A key file cannot be read', 'Add the key to your agent with ssh-add, or correct IdentityFile, then retry.'],
  ],
]

function wordingOf({ methods, accepted, refused, untried, skipped }: LoginReport): Wording {
  const typed = methods.includes('password') || methods.includes('keyboard-interactive')
  if (!methods.includes('publickey')) {
    if (!typed) return ['The server wants a login method that Warroom does not have', USE_A_KEY]
    return accepted
      ? [
          'The server wants a password or one-time code after the key, which Warroom cannot give yet',
          'Ask for an account that logs in with a key alone, then retry.',
        ]
      : ['The server wants a password or one-time code, which Warroom cannot give yet', USE_A_KEY]
  }
  if (accepted)
    return [
      'The server knows the key, but did not allow the login',
      'The account may be locked or restricted, or need a second key. Try ssh to see why, then retry.',
    ]
  const blamed = BY_SKIPPED.find(([why]) => skipped.some((key) => key.why === why))
  if (blamed) return blamed[1]
  if (untried > 0)
    return [
      'There are more keys than the server lets one try',
      'Name the right key with IdentityFile and set IdentitiesOnly, then retry.',
    ]
  const passwords = typed ? ' The server also takes passwords, which Warroom cannot give yet.' : ''
  return refused.length === 0
    ? [
        'There is no key to log in with',
        `Add one to your agent with ssh-add, or set IdentityFile, then retry.${passwords}`,
      ]
    : [
        'The login was rejected',
        `Check the user name, and that your public key is authorised on the host, then retry.${passwords}`,
      ]
}

export function loginFailure(report: LoginReport): Failure {
  const [summary, action] = wordingOf(report)
  const evidence = [
    report.address,
    `The server offers: ${report.methods.join(', ') || 'nothing'}`,
    ...report.refused.map((label) => `Refused: ${label}`),
    report.accepted && `Accepted, but not enough: ${report.accepted}`,
    report.untried > 0 && `Keys not tried: ${report.untried}`,
    ...report.skipped.map(({ label, detail }) => `Not used: ${label} (${detail})`),
    report.banner && `The server says: ${report.banner}`,
  ]
  return {
    kind: 'login',
    jump: null,
    pathWorks: true,
    retrying: false,
    summary,
    action,
    evidence: evidence.filter(Boolean).join('\n'),
  }
}

/** For a host that was spared the rejection that others got. */
export function heldBackFailure(rejection: Failure): Failure {
  return {
    ...rejection,
    summary: 'Not tried, because the first logins to this cluster were rejected',
    evidence: `More rejections could get this address or account locked out. The last one:\n${rejection.evidence}`,
  }
}
