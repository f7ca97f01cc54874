import type { ClusterView, FindingView, NodeView } from '../../../core/fleet/views.ts'
import { findingText, marked } from '../../ui/copied-text.ts'
import { call } from '../../ui/engine.ts'
import { showError } from '../../ui/notices.ts'
import { canMute } from '../fleet/tally.ts'
import { askToMute } from './store.ts'

/** What can be done to a finding, from its card or from the command palette. */
export function findingActions(cluster: ClusterView, node: NodeView, finding: FindingView) {
  const { key, muted, clearMark: mark } = finding
  const target = { clusterId: cluster.id, node: node.name, key }
  const gpus = node.gpus.filter((gpu) => finding.gpus?.includes(gpu.slot))
  return {
    target,
    text: () => marked(findingText(finding, `${node.name} in ${cluster.settings.name}`, gpus), cluster.simulated),
    toggleMute: muted
      ? () => call('finding.unmute', target).catch(showError)
      : canMute(node)
        ? () => askToMute(key)
        : undefined,
    clear: mark === undefined ? undefined : () => call('finding.clear', { ...target, mark }).catch(showError),
  }
}
