import { ChevronDown } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { TicketDetail } from '../../../core/tickets/detail.ts'
import type { Entry } from '../../../core/tickets/events.ts'
import '../../app/menu.css'

function entriesFor({ status, wait, severity }: TicketDetail): [label: string, entry: Entry][] {
  const text = ''
  const close: [string, Entry] = ['Close the ticket', { kind: 'closed', text }]
  const reopen: [string, Entry] = ['Reopen the ticket', { kind: 'reopened', text }]
  if (status !== 'open') return status === 'fixed' ? [close, reopen] : [reopen]
  return [
    wait
      ? ['The wait is over', { kind: 'resumed', text }]
      : ['Log a wait', { kind: 'paused', wait: 'waitingOnUs', text }],
    ['Change the severity', { kind: 'severity', severity: severity ?? '', text }],
    ['The provider replaced the node', { kind: 'replaced', text }],
    ['The provider says it is fixed', { kind: 'fixed', text }],
    close,
  ]
}

type Props = { ticket: TicketDetail; onEntry: (entry: Entry) => void; others: Record<string, () => void> }

export function TicketMenu({ ticket, onEntry, others }: Props) {
  // The menu gives focus back to its button first, so that a dialog returns it there too.
  const item = (label: string, act: () => void) => (
    <DropdownMenu.Item key={label} className="menu-item" onSelect={() => setTimeout(act, 10)}>
      {label}
    </DropdownMenu.Item>
  )
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger className="button small" aria-label="More ticket actions">
        More
        <ChevronDown size={12} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content className="menu ticket-menu" align="end" sideOffset={4}>
        {entriesFor(ticket).map(([label, entry]) => item(label, () => onEntry(entry)))}
        <DropdownMenu.Separator className="ticket-menu-line" />
        {Object.entries(others).map(([label, act]) => item(label, act))}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  )
}
