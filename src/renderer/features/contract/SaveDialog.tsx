import { useState } from 'react'
import type { VersionView } from '../../../core/contract/api.ts'
import type { Contract } from '../../../core/contract/contract.ts'
import { firstEffectiveTime, localText } from '../../../core/contract/effective-time.ts'
import { priceText } from '../../../core/contract/promises.ts'
import { InputError } from '../../../core/input-error.ts'
import { readTime } from '../../../core/time.ts'
import { call } from '../../ui/engine.ts'
import { Field } from '../../ui/Field.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useAction } from '../../ui/use-action.ts'

type Props = {
  clusterId: string
  text: string
  contract: Contract
  corrects: VersionView | undefined
  isFirst: boolean
  firstRecordAt: number | null
  onSaved: (versionId: string) => void
  onClose: () => void
}

export function SaveDialog({ clusterId, text, contract, corrects, isFirst, firstRecordAt, onSaved, onClose }: Props) {
  const { timeZone, provider } = contract
  const [offered] = useState(
    () => corrects?.effectiveFrom ?? (isFirst ? firstEffectiveTime(firstRecordAt, Date.now(), timeZone) : Date.now()),
  )
  const [typed, setTyped] = useState<string | null>(null)
  const { run, busy, error } = useAction()

  async function save(): Promise<void> {
    // The text has no seconds, and may name an hour that comes twice, so it is read only if it was changed.
    const effectiveFrom = typed === null ? offered : readTime(typed, timeZone)
    if (effectiveFrom < 0) throw new InputError('A version holds from 1970 at the earliest.')
    const correction = corrects && { versionId: corrects.id, heads: corrects.heads }
    const { versionId } = await call('contract.save', { clusterId, text, effectiveFrom, corrects: correction })
    onSaved(versionId)
  }

  const newVersion = isFirst
    ? 'Clocks and credit apply from this time. The time offered covers all that is recorded so far.'
    : 'Use this when the terms change. Earlier tickets and downtime keep the terms that they had.'
  return (
    <FormDialog
      title={
        corrects ? `${corrects.withdrawn ? 'Restore' : 'Correct'} version ${corrects.number}` : 'Save a new version'
      }
      submit="Save"
      locked={busy}
      error={error}
      onClose={onClose}
      onSubmit={() => run(save)}
    >
      <p>
        <strong>{provider}</strong>: {priceText(contract)}.
      </p>
      <p>
        {corrects
          ? 'Use this for a mistake. Clocks and months under this version are worked out again. Exported claims stay as they are.'
          : newVersion}
      </p>
      <Field
        data-first
        mono
        label="Effective from"
        hint={`A date, or a date and time, in ${timeZone}.`}
        value={typed ?? localText(offered, timeZone)}
        onChange={setTyped}
      />
    </FormDialog>
  )
}
