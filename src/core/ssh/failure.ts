export type FailureKind =
  | 'config'
  | 'dns'
  /** This machine has no route at all, as with the Wi-Fi off. */
  | 'no-network'
  /** The network answered that the host cannot be reached. */
  | 'no-route'
  | 'timeout'
  | 'refused'
  /** The other end, or a ProxyCommand, hung up or did not speak SSH. */
  | 'closed'
  | 'proxy-command'
  | 'login'
  | 'host-key-unknown'
  | 'host-key-changed'
  | 'host-key-revoked'

/** Why a connection could not be made. */
export type Failure = {
  kind: FailureKind
  /** The jump host at which it failed, or null if it failed at the node itself. */
  jump: string | null
  /** Something beyond this machine answered (the host's TCP stack, or a jump host), so the path to it works. */
  pathWorks: boolean
  /** One line that does not name the node, so that equal failures fold into one row. */
  summary: string
  action: string
  /** Addresses, fingerprints, the file and line, the raw error. */
  evidence: string
  /** False when only a person's retry tries again. */
  retrying: boolean
}
