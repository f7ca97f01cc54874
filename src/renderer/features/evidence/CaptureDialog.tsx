import { useId, useState } from 'react'
import { call } from '../../ui/engine.ts'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { useAction } from '../../ui/use-action.ts'
import { nodesOf, useFleet } from '../fleet/store.ts'

type Props = { clusterId: string; incidentId: string; nodes: string[]; bugReport: boolean; onClose: () => void }

/** Offers the incident's nodes, or the cluster's where it names none. */
export function CaptureDialog({ clusterId, incidentId, nodes, bugReport, onClose }: Props) {
  const views = useFleet((fleet) => nodesOf(fleet, clusterId))
  const names = nodes.length > 0 ? nodes : views.map(({ name }) => name)
  const connected = new Set(views.flatMap((view) => (view.connected ? view.name : [])))
  const [node, setNode] = useState(names.find((name) => connected.has(name)) ?? names[0] ?? '')
  const { run, busy, error } = useAction()
  const id = useId()
  const submit = () =>
    run(async () => {
      if (bugReport) await call('evidence.bugReport', { clusterId, incidentId, node })
      else await call('evidence.capture', { clusterId, incidentId, nodes: [node] })
      onClose()
    })
  return (
    <FormDialog
      title={bugReport ? 'Run nvidia-bug-report' : 'Capture evidence'}
      submit={bugReport ? 'Run as root' : 'Capture'}
      locked={busy || !connected.has(node)}
      error={error}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="field">
        <label htmlFor={id}>Node</label>
        <select id={id} className="input" data-first value={node} onChange={({ target }) => setNode(target.value)}>
          {names.map((name) => (
            <option key={name} value={name}>
              {connected.has(name) ? name : `${name} (not connected)`}
            </option>
          ))}
        </select>
      </div>
      {bugReport && (
        <>
          <p>
            This runs <span className="mono">sudo -n nvidia-bug-report.sh</span> once, in a temporary folder that is
            then removed. It can take 10 minutes, and the node's GPUs are not read meanwhile.
          </p>
          <p className="note">If sudo would ask for a password, this line in sudoers allows it:</p>
          <pre className="well">USER ALL=(root) NOPASSWD: /usr/bin/nvidia-bug-report.sh ""</pre>
        </>
      )}
    </FormDialog>
  )
}
