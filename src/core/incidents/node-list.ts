import { foldHosts } from '../hosts/fold.ts'

/** Names from a colleague's log may not be host names at all. */
export function nodeList(nodes: string[]): string {
  try {
    return foldHosts(nodes)
  } catch {
    return nodes.join(', ')
  }
}
