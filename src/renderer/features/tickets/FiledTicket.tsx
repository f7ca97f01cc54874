import { Check, ExternalLink, TriangleAlert } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { TicketDetail } from '../../../core/tickets/detail.ts'
import type { Entry } from '../../../core/tickets/events.ts'
import type { ClockName } from '../../../core/tickets/terms.ts'
import { dayTime, ticketName } from '../../../core/tickets/words.ts'
import { call } from '../../ui/engine.ts'
import { Select } from '../../ui/Field.tsx'
import { dotted } from '../../ui/format.ts'
import { showError } from '../../ui/notices.ts'
import { ChartLegend, ClockChart } from './ClockChart.tsx'
import { CorrectDialog } from './CorrectDialog.tsx'
import { EntryDialog } from './EntryDialog.tsx'
import { HistoryDialog } from './HistoryDialog.tsx'
import { TicketMenu } from './TicketMenu.tsx'
import { WorkingDialog } from './WorkingDialog.tsx'

function moveText({ owes, nextMove, closedAt }: TicketDetail): string {
  if (closedAt !== null) return `Closed ${dayTime(closedAt)} UTC.`
  return `${owes === 'us' ? 'Our' : "The provider's"} move: ${nextMove.replace(/^./, (first) => first.toLowerCase())}.`
}

function CopyText({ text }: { text: string }) {
  const [copied, setCopied] = useState(false)
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), 2000) : undefined
    return () => clearTimeout(timer)
  }, [copied])
  const copy = () => call('clipboard.write', { text }).then(() => setCopied(true), showError)
  return (
    <button type="button" className="button small" aria-live="polite" onClick={copy}>
      {copied && <Check size={12} className="tick" />}
      {copied ? 'Copied' : 'Copy ticket text'}
    </button>
  )
}

type Props = {
  clusterId: string
  ticket: TicketDetail
  all: TicketDetail[]
  now: number
  onChoose: (ticketId: string) => void
  onDraft: () => void
}

export function FiledTicket({ clusterId, ticket, all, now, onChoose, onDraft }: Props) {
  const [dialog, setDialog] = useState<'correct' | 'history' | { entry: Entry } | { clock: ClockName } | null>(null)
  const { link, replies, caution, unclocked } = ticket
  const props = { clusterId, ticket, onClose: () => setDialog(null) }
  const channel = replies.at(-1)?.channel ?? 'portal'
  const reply: Entry = { kind: 'reply', from: 'provider', channel, automatic: false, asks: false, text: '' }
  const autoOnly = ticket.firstHumanReplyAt === null && replies.some(({ automatic }) => automatic)
  const facts = dotted([`Filed ${dayTime(ticket.filedAt)} UTC`, ticket.severity, autoOnly && 'auto-reply only'])
  return (
    <>
      <header className="row ticket-head">
        <h2>Provider ticket</h2>
        {all.length > 1 ? (
          <Select
            label="Ticket shown"
            value={ticket.id}
            options={all.map((one) => ({ value: one.id, label: ticketName(one) }))}
            onChange={onChoose}
          />
        ) : (
          <span className="mono clip ticket-number">{ticketName(ticket)}</span>
        )}
        {link && (
          <button
            type="button"
            className="icon-button"
            aria-label="Open the ticket's page"
            title={link}
            onClick={() => call('tickets.openLink', { link }).catch(showError)}
          >
            <ExternalLink size={13} />
          </button>
        )}
        <span className="note clip ticket-facts" title={facts}>
          {facts}
        </span>
        {ticket.text && <CopyText text={ticket.text} />}
        <button type="button" className="button small" onClick={() => setDialog({ entry: reply })}>
          Log a reply
        </button>
        <TicketMenu
          ticket={ticket}
          onEntry={(entry) => setDialog({ entry })}
          others={{
            'Edit the number or link': () => setDialog('correct'),
            'Correct or withdraw an entry': () => setDialog('history'),
            'Draft another ticket': onDraft,
          }}
        />
      </header>
      {!unclocked && <ClockChart ticket={ticket} now={now} onOpen={(clock) => setDialog({ clock })} />}
      <footer className="row ticket-foot">
        {caution && <TriangleAlert size={13} className="tone-warning" />}
        <p>
          {caution ?? moveText(ticket)} {unclocked}
        </p>
        {!unclocked && <ChartLegend />}
      </footer>
      {dialog === 'correct' && <CorrectDialog {...props} />}
      {dialog === 'history' && <HistoryDialog {...props} />}
      {dialog instanceof Object &&
        ('entry' in dialog ? (
          <EntryDialog {...props} start={dialog.entry} />
        ) : (
          <WorkingDialog ticket={ticket} name={dialog.clock} now={now} onClose={props.onClose} />
        ))}
    </>
  )
}
