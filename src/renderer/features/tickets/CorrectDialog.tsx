import { useState } from 'react'
import type { TicketDetail } from '../../../core/tickets/detail.ts'
import { call } from '../../ui/engine.ts'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useAction } from '../../ui/use-action.ts'
import { FilingFields, filingOf } from './FilingFields.tsx'
import { timeAsTyped, typedTime } from './TimeField.tsx'

export type TicketProps = { clusterId: string; ticket: TicketDetail; onClose: () => void }

export function CorrectDialog({ clusterId, ticket, onClose }: TicketProps) {
  const { id: ticketId, number, link, filedSeverity, filedAt, text, severities } = ticket
  const { run, error } = useAction()
  const [typed, setTyped] = useState({
    number: number ?? '',
    link: link ?? '',
    severity: filedSeverity ?? '',
    at: timeAsTyped(filedAt),
  })
  const save = async () => {
    const at = typedTime(typed.at, filedAt)
    await call('tickets.correct', { clusterId, ticketId, filing: filingOf(typed, text), at })
    onClose()
  }
  return (
    <FormDialog title="Correct the ticket" submit="Save" error={error} onSubmit={() => run(save)} onClose={onClose}>
      <FilingFields typed={typed} severities={severities} onChange={setTyped} />
      <p className="note">This is the severity that it was filed with. If it changed later, log that instead.</p>
    </FormDialog>
  )
}
