import type { ReactNode } from 'react'
import { Dialog } from '../../ui/Dialog.tsx'
import { Problem } from '../../ui/Problem.tsx'
import { useAction } from '../../ui/use-action.ts'

type Props = { title: string; submit: string; save: () => Promise<unknown>; onClose: () => void; children: ReactNode }

/** A dialog with room for a message. It closes once `save` has succeeded. */
export function WideForm({ title, submit, save, onClose, children }: Props) {
  const { run, error } = useAction()
  return (
    <Dialog label={title} className="wide ticket-dialog" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          void run(() => save().then(onClose))
        }}
      >
        <h2>{title}</h2>
        {children}
        <div className="row">
          <Problem message={error} />
          <button type="button" className="button push" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button primary">
            {submit}
          </button>
        </div>
      </form>
    </Dialog>
  )
}
