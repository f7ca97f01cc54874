import { Mail } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Message, messageAsText } from '../../../core/tickets/mail.ts'
import { CopyButton } from '../../ui/CopyButton.tsx'
import { call } from '../../ui/engine.ts'
import { Field } from '../../ui/Field.tsx'
import { Problem } from '../../ui/Problem.tsx'
import { useAction } from '../../ui/use-action.ts'
import { keepEdit, useTickets } from './store.ts'
import { TextArea } from './TextArea.tsx'

/** A draft with the person's edits, which are kept under `key` until they are sent or discarded. */
export function useMessage(key: string, drafted: Message) {
  const edited = useTickets((store) => store.edited[key])
  const { to, subject, body } = edited ?? drafted
  const message = { to, subject, body }
  return {
    message,
    isEdited: edited !== undefined,
    edit: (change: Partial<Message>) => keepEdit(key, { ...message, ...change }),
    discard: () => keepEdit(key, undefined),
  }
}

type Props = ReturnType<typeof useMessage> & { children?: ReactNode }

export function MessageEditor({ message, isEdited, edit, discard, children }: Props) {
  const { run, error } = useAction()
  const [copied, setCopied] = useState(false)
  const mail = () => run(async () => setCopied((await call('tickets.mail', message)).copied))
  return (
    // Enter in these fields must not record the message as sent.
    <fieldset
      className="stack tight"
      onKeyDown={(event) => event.key === 'Enter' && event.target instanceof HTMLInputElement && event.preventDefault()}
    >
      <div className="ticket-address">
        <Field label="To" value={message.to} onChange={(to) => edit({ to })} />
        <Field label="Subject" value={message.subject} onChange={(subject) => edit({ subject })} />
      </div>
      <TextArea
        label="Text"
        className="mono ticket-text"
        spellCheck={false}
        data-first
        value={message.body}
        onChange={(body) => edit({ body })}
      />
      <div className="row wraps">
        <CopyButton text={() => messageAsText(message)} />
        <button type="button" className="button" onClick={mail}>
          <Mail size={13} />
          Open as e-mail
        </button>
        {children}
        {isEdited && (
          <button type="button" className="button push" onClick={discard}>
            Discard my edits
          </button>
        )}
      </div>
      {copied && (
        <p className="note" role="status">
          The text is too long for an e-mail link, so it is on the clipboard. Paste it into the message.
        </p>
      )}
      <Problem message={error} />
    </fieldset>
  )
}
