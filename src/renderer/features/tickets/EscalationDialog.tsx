import { useState } from 'react'
import type { Rung } from '../../../core/tickets/ladder.ts'
import { type Message, messageAsText } from '../../../core/tickets/mail.ts'
import { call } from '../../ui/engine.ts'
import { MessageEditor, useMessage } from './MessageEditor.tsx'
import { TimeField, typedTime } from './TimeField.tsx'
import { WideForm } from './WideForm.tsx'

export type Escalation = { clusterId: string; ticketId: string; rung: Rung; draft: Message }

export function EscalationDialog({ clusterId, ticketId, rung, draft, onClose }: Escalation & { onClose: () => void }) {
  const editor = useMessage(`${clusterId} ${ticketId} ${rung.role}`, draft)
  const [at, setAt] = useState('')
  async function markSent(): Promise<void> {
    const entry = { kind: 'escalated', role: rung.role, text: '', sent: messageAsText(editor.message) } as const
    await call('tickets.log', { clusterId, ticketId, entry, at: typedTime(at) })
    editor.discard()
  }
  return (
    <WideForm title={`Escalate to: ${rung.role}`} submit="Mark as sent" save={markSent} onClose={onClose}>
      <MessageEditor {...editor}>{rung.contact && <span className="note clip">{rung.contact}</span>}</MessageEditor>
      <div className="ticket-fields ticket-divider">
        <TimeField label="Sent at (UTC)" value={at} onChange={setAt} />
      </div>
    </WideForm>
  )
}
