import { call } from '../../ui/engine.ts'
import { Field } from '../../ui/Field.tsx'
import { useAction } from '../../ui/use-action.ts'

type Props = { value: string; error: string | undefined; readOnly?: boolean; onChange: (path: string) => void }

export function SshConfigField({ value, error, readOnly, onChange }: Props) {
  const chooser = useAction()
  async function choose(): Promise<void> {
    const { path } = await call('file.choose', {})
    if (path !== null) onChange(path)
  }
  return (
    <Field
      mono
      label="ssh_config file"
      placeholder={readOnly ? undefined : '~/.ssh/config'}
      hint={readOnly ? 'Set by the practice cluster.' : 'Optional. Left empty, your own SSH configuration is used.'}
      value={value}
      readOnly={readOnly}
      error={error ?? chooser.error}
      onChange={onChange}
      after={
        !readOnly && (
          <button type="button" className="button" onClick={() => chooser.run(choose)}>
            Choose…
          </button>
        )
      }
    />
  )
}
