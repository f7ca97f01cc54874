import { useState } from 'react'
import type { OpenQuestion } from '../../../core/fleet/api.ts'
import { call } from '../../ui/engine.ts'
import { Field } from '../../ui/Field.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useAction } from '../../ui/use-action.ts'

export function PassphraseDialog({ question }: { question: Extract<OpenQuestion, { kind: 'passphrase' }> }) {
  const [passphrase, setPassphrase] = useState('')
  const { run, error } = useAction()
  const send = (answer: string | null) => run(() => call('question.answer', { id: question.id, answer }))
  return (
    <FormDialog
      title="Unlock an SSH key"
      submit="Unlock"
      locked={passphrase === ''}
      error={error}
      onSubmit={() => send(passphrase)}
      onClose={() => send(null)}
    >
      <p>
        Connecting to {question.cluster} needs the passphrase of <span className="mono">{question.keyFile}</span>. It is
        kept in memory only, and never written to disk.
      </p>
      <Field
        data-first
        type="password"
        label="Passphrase"
        value={passphrase}
        onChange={setPassphrase}
        error={question.retry && passphrase === '' ? 'That passphrase did not unlock the key.' : null}
      />
    </FormDialog>
  )
}
