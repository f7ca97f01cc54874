import { useState } from 'react'
import type { ClusterView } from '../../../core/fleet/views.ts'
import { closeDialog } from '../../app/navigation.ts'
import { Field } from '../../ui/Field.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useAction } from '../../ui/use-action.ts'
import { removeCluster } from './actions.ts'

export function RemoveDialog({ cluster }: { cluster: ClusterView }) {
  const [typed, setTyped] = useState('')
  const { run, error } = useAction()
  const { name } = cluster.settings
  return (
    <FormDialog
      destructive
      title={`Remove ${name}`}
      submit="Remove the cluster"
      locked={typed.trim() !== name}
      error={error}
      onSubmit={() => run(() => removeCluster(cluster.id).then(closeDialog))}
      onClose={closeDialog}
    >
      <p>Warroom stops watching it and forgets its settings. Nothing changes on the nodes.</p>
      <Field data-first label={`Type ${name} to confirm`} value={typed} onChange={setTyped} />
    </FormDialog>
  )
}
