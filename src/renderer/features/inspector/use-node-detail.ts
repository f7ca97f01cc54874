import { useEffect, useState } from 'react'
import type { NodeDetail, NodeView } from '../../../core/fleet/views.ts'
import { messageOf } from '../../../core/input-error.ts'
import { call } from '../../ui/engine.ts'

type Reply = { detail: NodeDetail | null; error: string | null }

/** Asks again whenever the node changes. A reply that a newer request has overtaken is dropped. */
export function useNodeDetail(clusterId: string, node: NodeView): Reply {
  const [reply, setReply] = useState<Reply>({ detail: null, error: null })
  useEffect(() => {
    let wanted = true
    call('node.detail', { clusterId, node: node.name }).then(
      (detail) => wanted && setReply({ detail, error: null }),
      (error) => wanted && setReply({ detail: null, error: messageOf(error) }),
    )
    return () => {
      wanted = false
    }
  }, [clusterId, node])
  return reply
}
