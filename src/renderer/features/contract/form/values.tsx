// The controls for one value each.
import { useId } from 'react'
import { isSeq } from 'yaml'
import {
  clear,
  type Edit,
  itemsOf,
  namesOf,
  nodeAt,
  setList,
  setValue,
  typedText,
} from '../../../../core/contract/edit.ts'
import { shapesAt } from '../../../../core/contract/shape.ts'
import { ALWAYS } from '../../../../core/tickets/terms.ts'
import { Field } from '../../../ui/Field.tsx'
import { Problem } from '../../../ui/Problem.tsx'
import { hintOf, type PartProps, problemAt, useTyping } from './form.ts'
import { keyLabel, valueLabel } from './labels.ts'

export const ZONE_LIST = 'contract-time-zones'
const ALWAYS_LEFT_OUT = 'drill'
const NUMBER = /^-?(\d+\.?\d*|\.\d+)$/

const defaultOf = ({ path }: PartProps): unknown => shapesAt(path)[0]?.default
const storedText = ({ form, path }: PartProps) => typedText(nodeAt(form.document, path))

export function About({ id, hint, error }: { id?: string; hint?: string; error?: string }) {
  if (error) return <Problem id={id} message={error} />
  return (
    hint && (
      <p id={id} className="note">
        {hint}
      </p>
    )
  )
}

export function TextValue(props: PartProps) {
  const { form, path } = props
  const numeric = shapesAt(path).every(({ type }) => type === 'number' || type === 'integer')
  const typing = useTyping(storedText(props), (text) =>
    form.apply(text === '' ? clear(path) : setValue(path, numeric && NUMBER.test(text) ? Number(text) : text)),
  )
  return (
    <Field
      label={keyLabel(path.at(-1))}
      placeholder={String(defaultOf(props) ?? '')}
      list={path.at(-1) === 'timeZone' ? ZONE_LIST : undefined}
      hint={hintOf(props)}
      error={problemAt(form, path, 1)}
      {...typing}
    />
  )
}

export function ListValue({ label, ...props }: PartProps & { label?: string }) {
  const { form, path } = props
  const typing = useTyping(itemsOf(nodeAt(form.document, path)).map(typedText).join(', '), (text) => {
    const items = text.split(',').flatMap((item) => item.trim() || [])
    form.apply(items.length > 0 ? setList(path, items) : clear(path))
  })
  return (
    <Field
      label={label ?? keyLabel(path.at(-1))}
      placeholder="Separate with commas"
      hint={hintOf(props)}
      error={problemAt(form, path, 1)}
      {...typing}
    />
  )
}

export function ChoiceValue({ write, ...props }: PartProps & { write?: (value: string) => Edit }) {
  const { form, path } = props
  const id = useId()
  const words = shapesAt(path)[0]?.enum?.map(String)
  const value = storedText(props) || String(defaultOf(props) ?? '')
  const known = words ?? [...namesOf(nodeAt(form.document, ['calendars'])), ALWAYS]
  const options = new Set([...(defaultOf(props) === undefined ? [''] : []), ...known, value])
  const error = problemAt(form, path, 1)
  const hint = hintOf(props)
  return (
    <div className="field">
      <label htmlFor={id}>{keyLabel(path.at(-1))}</label>
      <select
        id={id}
        className="input"
        value={value}
        aria-invalid={Boolean(error)}
        aria-describedby={error || hint ? `${id}-about` : undefined}
        onChange={({ target: { value: chosen } }) =>
          form.apply(write?.(chosen) ?? (chosen ? setValue(path, chosen) : clear(path)))
        }
      >
        {[...options].map((option) => (
          <option key={option} value={option}>
            {(words?.includes(option) ? valueLabel(option) : option) || 'Not set'}
          </option>
        ))}
      </select>
      <About id={`${id}-about`} hint={hint} error={error} />
    </div>
  )
}

export function SwitchValue(props: PartProps) {
  const { form, path } = props
  return (
    <div className="field">
      <label className="row contract-check">
        <input
          type="checkbox"
          checked={(storedText(props).toLowerCase() || String(defaultOf(props))) === 'true'}
          onChange={({ target }) => form.apply(setValue(path, target.checked))}
        />
        {keyLabel(path.at(-1))}
      </label>
      <About hint={hintOf(props)} error={problemAt(form, path, 1)} />
    </div>
  )
}

export function ChoicesValue(props: PartProps) {
  const { form, path } = props
  const node = nodeAt(form.document, path)
  const options = shapesAt([...path, 0])[0]?.enum?.map(String) ?? []
  const chosen = isSeq(node) || typedText(node) ? itemsOf(node).map(typedText) : [defaultOf(props)].flat()
  const toggle = (changed: string, on: boolean) =>
    form.apply(
      setList(
        path,
        options.filter((option) => (option === changed ? on : chosen.includes(option))),
      ),
    )
  return (
    <fieldset className="field contract-wide">
      <legend>{keyLabel(path.at(-1))}</legend>
      <div className="row wraps">
        {options.map((option) => (
          <label key={option} className="row contract-check">
            <input
              type="checkbox"
              checked={option === ALWAYS_LEFT_OUT || chosen.includes(option)}
              disabled={option === ALWAYS_LEFT_OUT}
              onChange={({ target }) => toggle(option, target.checked)}
            />
            {valueLabel(option)}
          </label>
        ))}
      </div>
      <About hint={hintOf(props)} error={problemAt(form, path, 1)} />
    </fieldset>
  )
}
