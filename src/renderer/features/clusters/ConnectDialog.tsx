import { useMemo, useState } from 'react'
import { closeDialog } from '../../app/navigation.ts'
import { Field } from '../../ui/Field.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useAction } from '../../ui/use-action.ts'
import { useFleet } from '../fleet/store.ts'
import { addCluster } from './actions.ts'
import { type Problems, validate } from './draft.ts'
import { previewHosts, unusedName } from './host-preview.ts'
import { SshConfigField } from './SshConfigField.tsx'

export function ConnectDialog() {
  const [hosts, setHosts] = useState('')
  const [name, setName] = useState('')
  const [sshConfig, setSshConfig] = useState('')
  const [tried, setTried] = useState(false)
  const { run, busy, error } = useAction()
  const [taken] = useState(() => useFleet.getState().clusters.map((cluster) => cluster.settings.name))
  const preview = useMemo(() => previewHosts(hosts), [hosts])
  const suggested = unusedName(preview.suggestedName || 'cluster', taken)
  const checked = validate({ name: name.trim() || suggested, hosts, sshConfig: sshConfig.trim() || null })
  const problems: Problems = tried || hosts.trim() !== '' ? checked.problems : {}

  function submit(): void {
    const { settings } = checked
    setTried(true)
    if (settings) run(() => addCluster(settings).then(closeDialog))
  }

  return (
    <FormDialog
      title="Connect a cluster"
      submit={busy ? 'Connecting…' : 'Connect'}
      error={error}
      onSubmit={submit}
      onClose={closeDialog}
    >
      <p>Warroom logs in as ssh would from your terminal. It installs nothing on the nodes, and needs no root.</p>
      <Field
        data-first
        mono
        label="Hosts"
        placeholder="gpu-[001-064],login-01"
        hint={preview.summary ?? 'Names, ranges or aliases from your SSH configuration.'}
        value={hosts}
        error={problems.hosts}
        onChange={setHosts}
      />
      <Field
        label="Name"
        placeholder={suggested}
        hint="Optional."
        value={name}
        error={problems.name}
        onChange={setName}
      />
      <SshConfigField value={sshConfig} error={problems.sshConfig} onChange={setSshConfig} />
    </FormDialog>
  )
}
