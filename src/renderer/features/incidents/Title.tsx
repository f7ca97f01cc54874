import { Pencil } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { Problem } from '../../ui/Problem.tsx'
import { useAction } from '../../ui/use-action.ts'
import { edit } from './actions.ts'
import { type IncidentProps, targetOf } from './props.ts'
import { ask, useIncidents } from './store.ts'

function TitleField({ onDone, ...props }: IncidentProps & { onDone: () => void }) {
  const [before] = useState(props.incident.title)
  const [value, setValue] = useState(before)
  const { run, error } = useAction()
  const ref = useRef<HTMLInputElement>(null)
  const cancelled = useRef(false)
  useEffect(() => ref.current?.select(), [])

  function save(then: () => void): void {
    if (value.trim() === before) then()
    else run(() => edit(targetOf(props), { field: 'title', value }).then(then))
  }

  // A click elsewhere may already have asked another question.
  const stop = () => useIncidents.getState().asking === 'title' && ask(null)
  return (
    <div className="incident-title-field">
      <input
        ref={ref}
        className="input"
        aria-label="Title"
        aria-invalid={error !== null}
        value={value}
        maxLength={300}
        onChange={(event) => setValue(event.target.value)}
        onBlur={() => !cancelled.current && save(stop)}
        onKeyDown={({ key, nativeEvent }) => {
          const done = () => {
            cancelled.current = true
            onDone()
          }
          if (nativeEvent.isComposing) return
          if (key === 'Escape') done()
          if (key === 'Enter') {
            // Or the same press would click the button that gets the focus back.
            nativeEvent.preventDefault()
            save(done)
          }
        }}
      />
      <Problem message={error} />
    </div>
  )
}

export function Title(props: IncidentProps) {
  const editing = useIncidents((view) => view.asking === 'title')
  const button = useRef<HTMLButtonElement>(null)
  function onDone(): void {
    flushSync(() => ask(null))
    button.current?.focus()
  }
  if (editing) return <TitleField {...props} onDone={onDone} />
  return (
    <>
      <h1 className="clip" title={props.incident.title} onDoubleClick={() => ask('title')}>
        {props.incident.title}
      </h1>
      <button ref={button} type="button" className="icon-button" title="Rename" onClick={() => ask('title')}>
        <Pencil size={13} />
      </button>
    </>
  )
}
