// A value that people edit, perhaps on two laptops at once.
import type { JournalEvent } from './event.ts'

export type Conflict = {
  /** What was edited, such as "title". */
  field: string
  /** Newest first. The newest stands until someone edits the field again. */
  versions: { text: string; author: string; at: number }[]
}

export type Register<Event> = {
  current: Event | undefined
  /** What the next edit supersedes. */
  heads: string[]
  conflicts: Conflict[]
}

/** Takes one value's edits in clock order. Those that no other supersedes are in conflict, if they differ. */
export function register<Event extends JournalEvent>(
  field: string,
  edits: Event[],
  textOf: (event: Event) => string,
): Register<Event> {
  const superseded = new Set(edits.flatMap((edit) => edit.supersedes))
  const heads = edits.filter((edit) => !superseded.has(edit.id))
  const versions = heads.toReversed().map((edit) => ({ text: textOf(edit), author: edit.author, at: edit.occurredAt }))
  const differ = versions.some(({ text }) => text !== versions[0]?.text)
  return { current: edits.at(-1), heads: heads.map(({ id }) => id), conflicts: differ ? [{ field, versions }] : [] }
}
