import { namesOf, nodeAt, rename } from '../../../../core/contract/edit.ts'
import { ALWAYS } from '../../../../core/tickets/terms.ts'
import { Field } from '../../../ui/Field.tsx'
import { type PartProps, useTyping } from './form.ts'

/** An entry keeps its last good name while what is typed is empty or another's. */
export function NameField({ form, path, label, hint }: PartProps & { label: string; hint?: string }) {
  const name = String(path.at(-1))
  const taken = [...namesOf(nodeAt(form.document, path.slice(0, -1))), ...(path[0] === 'calendars' ? [ALWAYS] : [])]
  function objection(typed: string): string | null {
    if (typed === name) return null
    if (typed === '') return 'It must not be empty.'
    return taken.includes(typed) ? `"${typed}" is taken.` : null
  }
  const typing = useTyping(name, (typed) => {
    if (!objection(typed)) form.apply(rename(path, typed))
  })
  return <Field label={label} hint={hint} error={objection(typing.value.trim())} {...typing} />
}
