import { useState } from 'react'
import type { Imported } from '../../../core/credit/api.ts'
import { OUTAGE_CAUSES } from '../../../core/credit/outage.ts'
import { importedText } from '../../../core/credit/typed.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { call } from '../../ui/engine.ts'
import { SelectField } from '../../ui/Field.tsx'
import { Problem } from '../../ui/Problem.tsx'
import { ScrollBox } from '../../ui/ScrollBox.tsx'
import { useAction } from '../../ui/use-action.ts'

const ORDERS = [
  { value: '', label: 'As the file shows' },
  { value: 'dmy', label: 'Day first: 01/02/2026 is 1 February' },
  { value: 'mdy', label: 'Month first: 01/02/2026 is 2 January' },
] as const

export function ImportDialog({ clusterId, onClose }: { clusterId: string; onClose: () => void }) {
  const [order, setOrder] = useState<(typeof ORDERS)[number]['value']>('')
  const [imported, setImported] = useState<Imported | null>(null)
  const { run, error } = useAction()
  async function choose(): Promise<void> {
    setImported(null)
    setImported(await call('credit.import', { clusterId, dateOrder: order || undefined }))
  }
  return (
    <Dialog label="Import outages" onClose={onClose}>
      <div className="stack">
        <h2>Import outages</h2>
        <p>
          A CSV with the columns <span className="mono">node,start,end,cause</span>. A time with no offset is in the
          contract's zone. Importing a row twice changes nothing.
        </p>
        <p className="note">Causes: {OUTAGE_CAUSES.join(', ')}.</p>
        <SelectField label="Date order" value={order} options={ORDERS} onChange={setOrder} />
        <Problem message={error && `${error} Nothing was imported.`} />
        <p role="status">{imported && importedText(imported)}</p>
        {imported && imported.warnings.length > 0 && (
          <ScrollBox label="Warnings" className="well">
            {imported.warnings.join('\n')}
          </ScrollBox>
        )}
        <div className="dialog-buttons">
          <button type="button" className="button" onClick={onClose}>
            Close
          </button>
          <button data-first type="button" className="button primary" onClick={() => run(choose)}>
            Choose a file
          </button>
        </div>
      </div>
    </Dialog>
  )
}
