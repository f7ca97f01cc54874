import { useState } from 'react'
import type { ClaimView } from '../../../core/credit/api.ts'
import { money } from '../../../core/credit/figures.ts'
import { readAmount } from '../../../core/credit/typed.ts'
import { call } from '../../ui/engine.ts'
import { Field } from '../../ui/Field.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useAction } from '../../ui/use-action.ts'

const amountOf = (typed: string) => (typed.trim() ? readAmount(typed) : null)

export function AnswerDialog({
  clusterId,
  claim,
  onClose,
}: {
  clusterId: string
  claim: ClaimView
  onClose: () => void
}) {
  const last = claim.answers.at(-1)
  const [accepted, setAccepted] = useState(String(last?.accepted ?? ''))
  const [credited, setCredited] = useState(String(last?.credited ?? ''))
  const [reason, setReason] = useState('')
  const { run, error } = useAction()
  function save() {
    const answer = { accepted: amountOf(accepted), credited: amountOf(credited), reason: reason.trim() }
    return call('claims.answer', { clusterId, claimId: claim.id, answer }).then(onClose)
  }
  return (
    <FormDialog
      title={`The provider's answer to ${claim.id}`}
      submit="Record"
      error={error}
      onSubmit={() => run(save)}
      onClose={onClose}
    >
      <p>We claimed {money(claim.claimed, claim.currency)}. Give the totals so far, and 0 for a refusal.</p>
      <div className="credit-halves">
        <Field
          data-first
          label="Accepted"
          inputMode="decimal"
          value={accepted}
          onChange={setAccepted}
          after={<span className="figures">{claim.currency}</span>}
        />
        <Field
          label="Credited"
          inputMode="decimal"
          value={credited}
          onChange={setCredited}
          after={<span className="figures">{claim.currency}</span>}
        />
      </div>
      <Field label="The provider's reasons" maxLength={10_000} value={reason} onChange={setReason} />
    </FormDialog>
  )
}
