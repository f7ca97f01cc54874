import { type ComponentProps, type ReactNode, useId } from 'react'
import { Problem } from './Problem.tsx'

type FieldProps = Omit<ComponentProps<'input'>, 'onChange'> & {
  label: string
  value: string
  onChange: (value: string) => void
  hint?: string
  error?: string | null
  mono?: boolean
  /** A button or a unit beside the input. */
  after?: ReactNode
}

/** Numbers are typed here too: a number input reports what it cannot parse as empty, which would lose it silently. */
export function Field({ label, onChange, hint, error, mono, after, ...input }: FieldProps) {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="row">
        <input
          id={id}
          className={mono ? 'input mono' : 'input'}
          spellCheck={false}
          autoComplete="off"
          aria-invalid={Boolean(error)}
          aria-describedby={error || hint ? `${id}-about` : undefined}
          onChange={(event) => onChange(event.target.value)}
          {...input}
        />
        {after}
      </div>
      <Problem id={`${id}-about`} message={error} />
      {hint && !error && (
        <p id={`${id}-about`} className="note">
          {hint}
        </p>
      )}
    </div>
  )
}

type ChoiceProps<Value> = {
  label: string
  value: Value
  options: readonly { value: Value; label: string }[]
  onChange: (value: Value) => void
}

export function Select<Value extends string | number>({
  label,
  value,
  options,
  onChange,
  id,
}: ChoiceProps<Value> & { id?: string }) {
  return (
    <select
      id={id}
      className="input"
      aria-label={label}
      value={value}
      onChange={(event) => onChange(options[event.target.selectedIndex]?.value ?? value)}
    >
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  )
}

export function SelectField<Value extends string | number>(props: ChoiceProps<Value>) {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{props.label}</label>
      <Select id={id} {...props} />
    </div>
  )
}
