import type { FindingView, NodeView } from '../../../core/fleet/views.ts'

export type Headline = { summary: string; since: number; finding: FindingView | null }

export const countingFindings = (node: NodeView): FindingView[] =>
  node.findings.filter((finding) => !finding.muted && finding.severity !== 'info')

/** The one line that explains a node's state. A healthy node has none. */
export function headlineOf(node: NodeView): Headline | null {
  if (node.state === 'healthy') return null
  const [finding] = countingFindings(node)
  if (finding && (node.state !== 'unknown' || node.unknownReason === null)) {
    return { summary: finding.summary, since: finding.occurredAt ?? finding.since, finding }
  }
  return { summary: node.unknownReason ?? 'No answer from the node', since: node.stateSince, finding: null }
}
