import { Bell, BellOff, Eraser } from 'lucide-react'
import { useState } from 'react'
import type { ClusterView, FindingView, NodeView } from '../../../core/fleet/views.ts'
import { findingText, marked } from '../../ui/copied-text.ts'
import { call } from '../../ui/engine.ts'
import { FindingCard } from '../../ui/FindingCard.tsx'
import { utcTime } from '../../ui/format.ts'
import { showError } from '../../ui/notices.ts'
import { MuteDialog } from './MuteDialog.tsx'

type Props = { cluster: ClusterView; node: NodeView; finding: FindingView; titled: boolean }

export function NodeFinding({ cluster, node, finding, titled }: Props) {
  const [muting, setMuting] = useState(false)
  const { muted, clearMark } = finding
  const target = { clusterId: cluster.id, node: node.name, key: finding.key }
  const gpus = node.gpus.filter((gpu) => finding.gpus?.includes(gpu.slot))
  return (
    <FindingCard
      finding={finding}
      titled={titled}
      copyText={() => marked(findingText(finding, `${node.name} in ${cluster.settings.name}`, gpus), cluster.simulated)}
      remark={
        muted && (
          <p className="inspector-muted">
            <BellOff size={13} />
            <span>
              Muted by {muted.author} until {utcTime(muted.until)}: {muted.reason}
            </span>
          </p>
        )
      }
    >
      <button
        type="button"
        className="button"
        onClick={() => (muted ? call('finding.unmute', target).catch(showError) : setMuting(true))}
      >
        {muted ? <Bell size={13} /> : <BellOff size={13} />}
        {muted ? 'Unmute' : 'Mute'}
      </button>
      {clearMark !== undefined && (
        <button
          type="button"
          className="button"
          title="Stop counting this evidence. If it happens again, it counts again."
          onClick={() => call('finding.clear', { ...target, mark: clearMark }).catch(showError)}
        >
          <Eraser size={13} />
          Clear
        </button>
      )}
      {muting && <MuteDialog target={target} summary={finding.summary} onClose={() => setMuting(false)} />}
    </FindingCard>
  )
}
