import { useState } from 'react'
import { entryTitle, ticketName } from '../../../core/tickets/words.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { call } from '../../ui/engine.ts'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { utcTime } from '../../ui/format.ts'
import { useAction } from '../../ui/use-action.ts'
import { CorrectDialog, type TicketProps } from './CorrectDialog.tsx'
import { EntryDialog } from './EntryDialog.tsx'

type Line = { id: string; at: number; title: string; text: string; sent: string }

function WithdrawDialog({ clusterId, ticket, line, onClose }: TicketProps & { line: Line }) {
  const { run, error } = useAction()
  const whole = line.id === ticket.id
  const request = { clusterId, ticketId: ticket.id, entryId: whole ? undefined : line.id }
  return (
    <FormDialog
      title={whole ? `Withdraw ${ticketName(ticket)}?` : 'Withdraw this entry?'}
      submit="Withdraw"
      destructive
      error={error}
      onSubmit={() => run(() => call('tickets.withdraw', request).then(onClose))}
      onClose={onClose}
    >
      <p>
        {whole
          ? 'The ticket, its entries and its clocks will count for nothing, in reports and claims too. If it was really sent, close it instead.'
          : `The clocks will be worked out again without "${line.title}".`}
      </p>
    </FormDialog>
  )
}

export function HistoryDialog({ onClose, ...props }: TicketProps) {
  const { ticket } = props
  const [acting, setActing] = useState<{ verb: 'Correct' | 'Withdraw'; line: Line } | null>(null)
  const back = () => setActing(null)
  if (acting?.verb === 'Withdraw') return <WithdrawDialog {...props} line={acting.line} onClose={back} />
  if (acting) {
    const entry = ticket.entries.find(({ id }) => id === acting.line.id)
    return entry ? <EntryDialog {...props} start={entry} onClose={back} /> : <CorrectDialog {...props} onClose={back} />
  }
  const lines: Line[] = [
    { id: ticket.id, at: ticket.filedAt, title: 'Ticket filed', text: '', sent: ticket.text },
    ...ticket.entries.map((entry) => ({
      ...entry,
      title: entryTitle(entry),
      sent: entry.kind === 'escalated' ? entry.sent : '',
    })),
  ]
  return (
    <Dialog label="Ticket entries" className="wide" onClose={onClose}>
      <div className="stack">
        <h2>Entries of {ticketName(ticket)}</h2>
        <table>
          <tbody>
            {lines.map((line) => (
              <tr key={line.id}>
                <td className="figures note">{utcTime(line.at)}</td>
                <td className="ticket-entry">
                  {line.title}
                  <p className="note clip">{line.text}</p>
                  {line.sent && (
                    <details>
                      <summary className="note">What was sent</summary>
                      <pre className="well">{line.sent}</pre>
                    </details>
                  )}
                </td>
                {(['Correct', 'Withdraw'] as const).map((verb) => (
                  <td key={verb}>
                    <button
                      type="button"
                      className="button small"
                      aria-label={`${verb}: ${line.title}, ${utcTime(line.at)}`}
                      onClick={() => setActing({ verb, line })}
                    >
                      {verb}
                    </button>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        <div className="dialog-buttons">
          <button type="button" className="button" data-first onClick={onClose}>
            Close
          </button>
        </div>
      </div>
    </Dialog>
  )
}
