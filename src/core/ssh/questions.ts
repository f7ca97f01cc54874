export type NewHostKey = {
  /** The name that the user knows the host by. */
  host: string
  /** What will be written to known_hosts, such as `[10.0.0.7]:2222`. */
  address: string
  keyType: string
  fingerprint: string
}

/** What a connection needs to ask a person. */
export type Question =
  { kind: 'host-keys'; keys: NewHostKey[] } | { kind: 'passphrase'; keyFile: string; retry: boolean }
