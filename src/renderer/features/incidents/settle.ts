import type { IncidentView } from '../../../core/incidents/api.ts'
import { type IncidentEdit, incidentEdit } from '../../../core/incidents/events.ts'
import type { Conflict } from '../../../core/journal/register.ts'

export type Settlement = { edit: IncidentEdit } | { noteId: string; text: string; at: number }

type Edited = Pick<IncidentView, 'conflicts' | 'heads' | 'timeline'>

const VALUES: Record<string, (text: string) => unknown> = {
  owner: (text) => (text === 'nobody' ? null : text),
  startedAt: (text) => Date.parse(text.replace(' UTC', 'Z')),
}

/** The edit that keeps one version. Null when the conflict is of something that belongs to the incident, such as a ticket. */
export function settlementOf(
  { conflicts, heads, timeline }: Edited,
  conflict: Conflict,
  { text, at }: Conflict['versions'][number],
): Settlement | null {
  const { field, versions } = conflict
  const forked = (key: string) => heads[key]?.length === versions.length
  if (field === 'note') {
    const note = timeline.find((entry) => entry.kind === 'note' && forked(entry.id) && entry.text === versions[0]?.text)
    return note ? { noteId: note.id, text, at } : null
  }
  // The incident's own conflicts come first.
  if (!forked(field) || conflicts.find((other) => other.field === field) !== conflict) return null
  const { data: edit } = incidentEdit.safeParse({ field, value: (VALUES[field] ?? String)(text) })
  return edit ? { edit } : null
}
