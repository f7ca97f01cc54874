import { useState } from 'react'
import type { MonthView } from '../../../core/credit/api.ts'
import { readAmount } from '../../../core/credit/typed.ts'
import { call } from '../../ui/engine.ts'
import { Field } from '../../ui/Field.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useAction } from '../../ui/use-action.ts'

export function InvoiceDialog({
  clusterId,
  view,
  onClose,
}: {
  clusterId: string
  view: MonthView
  onClose: () => void
}) {
  const [typed, setTyped] = useState(String(view.invoice ?? ''))
  const { run, error } = useAction()
  const save = () =>
    call('credit.invoice', { clusterId, month: view.period.key, amount: typed.trim() ? readAmount(typed) : null }).then(
      onClose,
    )
  return (
    <FormDialog
      title={`Invoice for ${view.period.title}`}
      submit="Save"
      error={error}
      onSubmit={() => run(save)}
      onClose={onClose}
    >
      <Field
        data-first
        label="Invoice amount"
        inputMode="decimal"
        value={typed}
        onChange={setTyped}
        after={<span className="figures">{view.contract?.currency}</span>}
        hint="For all nodes. Left empty, the fee is the contract's price times the period's hours."
      />
    </FormDialog>
  )
}
