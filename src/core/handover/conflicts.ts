// Edits that two people made at once, in the form in which a third can settle them.
import type { Doc } from '../journal/aggregate.ts'
import type { Conflict } from '../journal/register.ts'

export type ConflictView = Conflict & {
  /** The kind of document, such as "incident" or "contract", and its id. */
  kind: string
  id: string
  incidentId: string | null
}

const MAX_SHOWN_CHARS = 2000

function settingsLines(json: string): string[] {
  return Object.entries(JSON.parse(json)).flatMap(([key, value]) => {
    const parts = typeof value === 'object' && value !== null ? Object.entries(value) : [['', value]]
    return parts.map(([part, inner]) => {
      const name = part === '' || Array.isArray(value) ? key : `${key}.${part}`
      return `${name}: ${typeof inner === 'string' || inner === null ? inner || 'none' : JSON.stringify(inner)}`
    })
  })
}

/** Leaves out of each version the lines that all have. Versions that differ only in order are kept whole. */
function differences(versions: string[][]): string[] {
  const sets = versions.map((lines) => new Set(lines))
  const own = versions.map((lines) => lines.filter((line) => !sets.every((set) => set.has(line))))
  const shown = own.some((lines) => lines.length > 0) ? own : versions
  return shown.map((lines) => lines.join('\n') || '(without those lines)')
}

function textsOf(kind: string, { versions }: Conflict): string[] {
  if (kind === 'cluster') return differences(versions.map(({ text }) => settingsLines(text)))
  if (kind === 'contract') return differences(versions.map(({ text }) => text.split(/\r?\n/)))
  return versions.map(({ text }) => text)
}

export const clipped = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text

export const conflictViews = ({
  kind,
  id,
  incidentId = null,
  conflicts = [],
}: Doc & { kind: string }): ConflictView[] =>
  conflicts.map((conflict) => {
    const texts = textsOf(kind, conflict)
    const versions = conflict.versions.map((one, at) => ({ ...one, text: clipped(texts[at] ?? '', MAX_SHOWN_CHARS) }))
    return { kind, id, incidentId, field: conflict.field, versions }
  })
