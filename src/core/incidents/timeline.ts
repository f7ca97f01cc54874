import type { TimelineEntry } from '../journal/aggregate.ts'
import type { JournalEvent } from '../journal/event.ts'
import { utcText } from '../time.ts'
import type { IncidentBody, IncidentEdit } from './events.ts'
import { nodeList } from './node-list.ts'

/** Faults with one summary that begin within this time are told as one line. */
const TOGETHER_MS = 120_000

function editWords(edit: IncidentEdit): { kind: string; title: string } {
  switch (edit.field) {
    case 'status':
      return edit.value === 'resolved'
        ? { kind: 'resolved', title: 'Resolved' }
        : { kind: 'reopened', title: 'Reopened' }
    case 'owner':
      return { kind: 'owner', title: edit.value === null ? 'Left with no owner' : `Owned by ${edit.value}` }
    case 'title':
      return { kind: 'edit', title: `Renamed to "${edit.value}"` }
    case 'startedAt':
      return { kind: 'edit', title: `Start set to ${utcText(edit.value)}` }
  }
}

function wordsOf(body: IncidentBody): Pick<TimelineEntry, 'kind' | 'title' | 'text'> | null {
  switch (body.type) {
    case 'incident.opened':
      return { kind: 'opened', title: `Opened as ${body.incidentId}`, text: '' }
    case 'incident.widened':
      return { kind: 'edit', title: `${nodeList(body.nodes)} added`, text: '' }
    case 'incident.edited':
      return { ...editWords(body.edit), text: body.reason ?? '' }
    case 'incident.noted':
      return { kind: 'note', title: 'Note', text: body.text }
    case 'incident.merged':
      return { kind: 'merged', title: `${body.incidentId} was merged into ${body.into}`, text: '' }
    case 'incident.split':
      return { kind: 'split', title: `${nodeList(body.nodes)} split off into ${body.into}`, text: '' }
    case 'incident.fault':
      return null
  }
}

/** One line for a thing that happened on several nodes at about the same time. */
export function together<Item extends { id: string; at: number; node: string; summary: string; author: string }>(
  items: Item[],
  kind: string,
  word: string,
): TimelineEntry[] {
  const runs: { first: Item; nodes: Set<string> }[] = []
  for (const same of Map.groupBy(
    items.toSorted((a, b) => a.at - b.at),
    ({ summary }) => summary,
  ).values()) {
    for (const [at, item] of same.entries()) {
      const run = runs.at(-1)
      if (at > 0 && run && item.at - run.first.at <= TOGETHER_MS) run.nodes.add(item.node)
      else runs.push({ first: item, nodes: new Set([item.node]) })
    }
  }
  return runs.map(({ first: { id, at, author, summary }, nodes }) => ({
    id,
    at,
    author,
    kind,
    title: `${word}: ${summary}`,
    text: nodeList([...nodes]),
  }))
}

export const inTimeOrder = (entries: TimelineEntry[]): TimelineEntry[] => entries.toSorted((a, b) => a.at - b.at)

/** A note's entry has the note's id, by which it is corrected. */
export function incidentTimeline(events: JournalEvent<IncidentBody>[], nodes: Set<string>): TimelineEntry[] {
  const faults = events.flatMap(({ id, occurredAt: at, author, body }) =>
    body.type === 'incident.fault' && nodes.has(body.fault.node) ? { ...body.fault, id, at, author } : [],
  )
  const merges = new Set<string>()
  const rest = events.flatMap(({ id, occurredAt: at, author, body }) => {
    // Everyone who imports the same two logs records the same merge.
    if (body.type === 'incident.merged') {
      if (merges.has(body.incidentId)) return []
      merges.add(body.incidentId)
    }
    const words = wordsOf(body)
    return words ? { id: body.type === 'incident.noted' ? body.noteId : id, at, author, ...words } : []
  })
  return inTimeOrder([...together(faults, 'fault', 'Detected'), ...rest])
}
