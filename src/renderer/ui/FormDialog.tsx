import type { ReactNode } from 'react'
import { Dialog } from './Dialog.tsx'
import { Problem } from './Problem.tsx'

type Props = {
  title: string
  submit: string
  destructive?: boolean
  locked?: boolean
  error: string | null
  onSubmit: () => void
  onClose: () => void
  children: ReactNode
}

export function FormDialog({ title, submit, destructive, locked, error, onSubmit, onClose, children }: Props) {
  return (
    <Dialog label={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          onSubmit()
        }}
      >
        <h2>{title}</h2>
        {children}
        <Problem message={error} />
        <div className="dialog-buttons">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className={`button ${destructive ? 'destructive' : 'primary'}`} disabled={locked}>
            {submit}
          </button>
        </div>
      </form>
    </Dialog>
  )
}
