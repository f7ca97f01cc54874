/** What a contract can count. `host` is the rest of the node, such as a full disk, which is usually the tenant's own. */
export type Cause = 'unreachable' | 'gpu' | 'network' | 'storage' | 'host'

const PATTERNS: [RegExp, Cause][] = [
  [/^ssh-(timeout|refused|no-route|closed)$/, 'unreachable'],
  [/^(s?xid|gpu-.*|ecc|row-remap|thermal|power-brake|hw-slowdown|pcie.*|nvlink.*|fabric|memory-size)$/, 'gpu'],
  [/^(port-.*|network-adapter)$/, 'network'],
  [/^(mount-.*|lustre.*|nfs|disk-error)$/, 'storage'],
]

/** Null for a failure on this side, such as a rejected login, which says nothing of the node. */
export function causeOf(check: string): Cause | null {
  return PATTERNS.find(([pattern]) => pattern.test(check))?.[1] ?? (check.startsWith('ssh-') ? null : 'host')
}
