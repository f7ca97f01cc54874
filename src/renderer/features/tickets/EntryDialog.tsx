import { useState } from 'react'
import { CHANNELS, type Entry, type Logged } from '../../../core/tickets/events.ts'
import { WAITS } from '../../../core/tickets/terms.ts'
import { CHANNEL_LABELS, entryTitle, WAIT_LABELS } from '../../../core/tickets/words.ts'
import { call } from '../../ui/engine.ts'
import { SelectField } from '../../ui/Field.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useAction } from '../../ui/use-action.ts'
import type { TicketProps } from './CorrectDialog.tsx'
import { SeverityField } from './FilingFields.tsx'
import { TextArea } from './TextArea.tsx'
import { TimeField, timeAsTyped, typedTime } from './TimeField.tsx'

const SENDERS = [
  { value: 'person', label: 'A person at the provider', from: 'provider', automatic: false },
  { value: 'automatic', label: 'An automatic reply', from: 'provider', automatic: true },
  { value: 'us', label: 'Us', from: 'us', automatic: false },
] as const

type FieldsProps = { entry: Entry; severities: string[]; onChange: (entry: Entry) => void }

function ReplyFields({ entry, onChange }: FieldsProps & { entry: { kind: 'reply' } }) {
  const sender = entry.from === 'us' ? 'us' : entry.automatic ? 'automatic' : 'person'
  return (
    <>
      <div className="ticket-fields">
        <SelectField
          label="From"
          value={sender}
          options={SENDERS}
          onChange={(chosen) => {
            const { from, automatic } = SENDERS.find(({ value }) => value === chosen) ?? entry
            onChange({ ...entry, from, automatic, asks: false })
          }}
        />
        <SelectField
          label="By"
          value={entry.channel}
          options={CHANNELS.map((value) => ({ value, label: CHANNEL_LABELS[value] }))}
          onChange={(channel) => onChange({ ...entry, channel })}
        />
      </div>
      {sender === 'person' && (
        <label className="row">
          <input type="checkbox" checked={entry.asks} onChange={() => onChange({ ...entry, asks: !entry.asks })} />
          They need something from us, and wait for our reply
        </label>
      )}
      {sender === 'automatic' && <p className="note">An automatic reply meets no clock.</p>}
    </>
  )
}

function KindFields({ entry, severities, onChange }: FieldsProps) {
  switch (entry.kind) {
    case 'reply':
      return <ReplyFields entry={entry} severities={severities} onChange={onChange} />
    case 'paused':
      return (
        <SelectField
          label="State"
          value={entry.wait}
          options={WAITS.map((value) => ({ value, label: WAIT_LABELS[value] }))}
          onChange={(wait) => onChange({ ...entry, wait })}
        />
      )
    case 'severity':
      return (
        <SeverityField
          severities={severities}
          value={entry.severity}
          onChange={(severity) => onChange({ ...entry, severity })}
        />
      )
    default:
      return null
  }
}

const TITLES: Partial<Record<Entry['kind'], string>> = {
  reply: 'Log a reply',
  paused: 'Log a wait',
  severity: 'Change the severity',
}

/** Given a logged entry, it corrects that. */
export function EntryDialog({ clusterId, ticket, start, onClose }: TicketProps & { start: Entry | Logged }) {
  const was = 'id' in start ? start : undefined
  const [entry, setEntry] = useState<Entry>(start)
  const [at, setAt] = useState(timeAsTyped(was?.at))
  const { run, error } = useAction()
  const save = async () => {
    await call('tickets.log', { clusterId, ticketId: ticket.id, entry, at: typedTime(at, was?.at), entryId: was?.id })
    onClose()
  }
  return (
    <FormDialog
      title={was ? `Correct: ${entryTitle(was)}` : (TITLES[start.kind] ?? entryTitle(start))}
      submit={was ? 'Save' : 'Log it'}
      error={error}
      onSubmit={() => run(save)}
      onClose={onClose}
    >
      <KindFields entry={entry} severities={ticket.severities} onChange={setEntry} />
      <TimeField label="When (UTC)" value={at} onChange={setAt} />
      <TextArea label="What was said" rows={4} value={entry.text} onChange={(text) => setEntry({ ...entry, text })} />
    </FormDialog>
  )
}
