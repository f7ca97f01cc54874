import type { NodeView } from '../../../core/fleet/views.ts'
import type { NodeState } from '../../../core/health/finding.ts'
import { count } from '../../ui/format.ts'
import { countingFindings, headlineOf } from './headline.ts'
import { isWorking } from './tally.ts'

export type AttentionRow = {
  key: string
  state: NodeState
  summary: string
  names: string[]
  /** When the first of its nodes began to have this trouble. */
  since: number
  remark: string
}

const ORDER: NodeState[] = ['critical', 'unreachable', 'warning', 'unknown']

function remarkOn(node: NodeView): string {
  if (node.blocked) return 'Not retried until you ask'
  if (node.lastKnown && (node.state === 'unknown' || node.state === 'unreachable')) return `Was: ${node.lastKnown}`
  const more = countingFindings(node).length - 1
  if (more > 0) return count(more, 'more finding')
  if (node.state === 'warning' && node.role === 'compute') return isWorking(node) ? 'Still usable' : 'GPUs not read'
  return node.spare ? 'Spare' : ''
}

/** Worst first, then newest first. Under a banner the unknown nodes are left out, because it speaks for them. */
export function attentionRows(nodes: NodeView[], underBanner: boolean): AttentionRow[] {
  const rows = new Map<string, AttentionRow>()
  for (const node of nodes) {
    const headline = headlineOf(node)
    if (!headline || node.starting || (underBanner && node.state === 'unknown')) continue
    const { summary, since } = headline
    const key = `${node.state} ${summary}`
    const row = rows.get(key)
    if (row) {
      row.names.push(node.name)
      row.since = Math.min(row.since, since)
      row.remark = count(row.names.length, 'node')
    } else {
      rows.set(key, { key, state: node.state, summary, names: [node.name], since, remark: remarkOn(node) })
    }
  }
  return [...rows.values()].sort((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state) || b.since - a.since)
}

export function nextInTrouble(rows: AttentionRow[], current: string | undefined, step: 1 | -1): string | undefined {
  const names = rows.flatMap((row) => row.names)
  const at = current === undefined ? -1 : names.indexOf(current)
  if (at === -1) return names.at(step === 1 ? 0 : -1)
  return names.at((at + step) % names.length)
}
