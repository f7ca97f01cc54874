import { SlidersHorizontal } from 'lucide-react'
import { useState } from 'react'
import { namesOf, nodeAt, setTargetPart, typedText } from '../../../../core/contract/edit.ts'
import { keysAt } from '../../../../core/contract/shape.ts'
import { Field } from '../../../ui/Field.tsx'
import { hintOf, type PartProps, problemAt, useTyping } from './form.ts'
import { keyLabel } from './labels.ts'
import { ChoiceValue } from './values.tsx'

/** A clock's time, with its own calendar and rules folded away until it has some. */
export function TargetValue(props: PartProps) {
  const { form, path } = props
  const label = keyLabel(path.at(-1))
  const node = nodeAt(form.document, path)
  const within = [...path, 'within']
  const [allRules, setAllRules] = useState(false)
  const rules = keysAt(path).filter((key) => key !== 'within' && (allRules || namesOf(node).includes(key)))
  const typing = useTyping(typedText(node) || typedText(nodeAt(form.document, within)), (text) =>
    form.apply(setTargetPart(path, 'within', text)),
  )
  return (
    <fieldset className="stack tight" aria-label={`${label} clock`}>
      <Field
        label={label}
        placeholder="No target"
        hint={hintOf(props)}
        error={problemAt(form, path) ?? problemAt(form, within)}
        after={
          <button
            type="button"
            className="icon-button"
            aria-label="Rules of this clock"
            title="Rules of this clock"
            aria-expanded={allRules}
            onClick={() => setAllRules(!allRules)}
          >
            <SlidersHorizontal size={14} />
          </button>
        }
        {...typing}
      />
      {rules.map((key) => (
        <ChoiceValue
          key={key}
          form={form}
          path={[...path, key]}
          terse={!allRules}
          write={(value) => setTargetPart(path, key, value)}
        />
      ))}
    </fieldset>
  )
}
