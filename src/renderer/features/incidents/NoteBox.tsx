import { History } from 'lucide-react'
import { type KeyboardEvent, useEffect, useRef } from 'react'
import { flushSync } from 'react-dom'
import type { TimelineEntry } from '../../../core/journal/aggregate.ts'
import { utcTime } from '../../ui/format.ts'
import { Problem } from '../../ui/Problem.tsx'
import { useAction } from '../../ui/use-action.ts'
import { change } from './actions.ts'
import { type Draft, keepDraft, useDrafts } from './drafts.ts'
import { type IncidentProps, targetOf } from './props.ts'
import { focusNote, NOTE_ID } from './store.ts'
import { readPastTime } from './times.ts'

const BLANK: Draft = { text: '', when: null }

/** Writes a new note, or corrects `note`. */
export function NoteBox({ note, ...props }: IncidentProps & { note?: TimelineEntry }) {
  const { id, ids } = props.incident
  // A draft begun on an incident that has since been merged into this one is still offered.
  const key = useDrafts(({ drafts }) => note?.id ?? ids.find((other) => other in drafts) ?? id)
  const draft = useDrafts(({ drafts }) => drafts[key]) ?? BLANK
  const { text, when } = draft
  const { run, error } = useAction()
  const textField = useRef<HTMLTextAreaElement>(null)
  const timeField = useRef<HTMLInputElement>(null)
  const correcting = note !== undefined
  useEffect(() => {
    if (correcting) textField.current?.focus()
  }, [correcting])

  const write = (next: Draft) => keepDraft(key, correcting || next.text !== '' || next.when !== null ? next : null)

  async function save(): Promise<void> {
    // The field shows whole seconds, so an untouched time is not sent.
    const dated = when !== null && when.trim() !== '' && !(note && when === utcTime(note.at))
    await change('incidents.note', {
      ...targetOf(props),
      text,
      at: dated ? readPastTime(when, Date.now()) : undefined,
      noteId: note?.id,
    })
    const typed = useDrafts.getState().drafts[key]?.text ?? text
    // What was typed while the note was on its way begins the next one.
    if (typed === text) keepDraft(key, null)
    else
      write(
        correcting
          ? { text: typed, when }
          : { text: typed.startsWith(text) ? typed.slice(text.length) : typed, when: null },
      )
    if (!correcting) focusNote()
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Escape') event.currentTarget.blur()
    if (event.key !== 'Enter' || event.shiftKey) return
    event.preventDefault()
    run(save)
  }

  function backdate(): void {
    flushSync(() => write({ text, when: '' }))
    timeField.current?.focus()
  }

  return (
    <div className="note-box stack tight">
      <div className="note-box-text">
        <textarea
          ref={textField}
          id={correcting ? undefined : NOTE_ID}
          className="input"
          rows={1}
          aria-label={correcting ? 'Corrected note' : 'Note'}
          placeholder="Add a note or backdate an event"
          value={text}
          onChange={(event) => write({ text: event.target.value, when })}
          onKeyDown={onKeyDown}
        />
        {text === '' && !correcting && <kbd>N</kbd>}
      </div>
      <div className="row">
        {when === null ? (
          <button type="button" className="button small" onClick={backdate}>
            <History size={12} />
            Backdate
          </button>
        ) : (
          <input
            ref={timeField}
            className="input mono note-box-when"
            aria-label="When, UTC"
            placeholder="02:15 UTC, or with a date"
            title="Such as 02:15 or 2026-11-07 02:15, in UTC. Empty means now."
            spellCheck={false}
            value={when}
            onChange={(event) => write({ text, when: event.target.value })}
            onKeyDown={onKeyDown}
          />
        )}
        {!correcting && (
          <button
            type="button"
            className="button small push"
            title="Enter adds it. Shift Enter begins a new line."
            disabled={text.trim() === ''}
            onClick={() => run(save)}
          >
            Add note
          </button>
        )}
      </div>
      {correcting && (
        <div className="row">
          <button type="button" className="button small push" onClick={() => keepDraft(key, null)}>
            Cancel
          </button>
          <button type="button" className="button small primary" onClick={() => run(save)}>
            Save the correction
          </button>
        </div>
      )}
      <Problem message={error} />
    </div>
  )
}
