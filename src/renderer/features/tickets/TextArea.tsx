import { type ComponentProps, useId } from 'react'

type Props = Omit<ComponentProps<'textarea'>, 'onChange'> & { label: string; onChange: (value: string) => void }

export function TextArea({ label, onChange, className = '', ...area }: Props) {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea id={id} className={`input ${className}`} onChange={({ target }) => onChange(target.value)} {...area} />
    </div>
  )
}
