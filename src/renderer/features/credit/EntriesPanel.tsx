import type { EntryView } from '../../../core/credit/api.ts'
import { nodeList } from '../../../core/incidents/node-list.ts'
import { isoTime } from '../../../core/time.ts'
import { call } from '../../ui/engine.ts'
import { dotted, utcTime } from '../../ui/format.ts'
import { Problem } from '../../ui/Problem.tsx'
import { useAction } from '../../ui/use-action.ts'
import { KIND_WORDS } from './EntryDialog.tsx'
import { utcCell } from './IntervalsDialog.tsx'
import { usePages } from './use-pages.tsx'

const announcedAt = (entry: EntryView) => (entry.kind === 'outage' ? null : entry.announcedAt)

export function EntriesPanel({ clusterId, entries }: { clusterId: string; entries: EntryView[] }) {
  const { run, error } = useAction()
  const { shown, more } = usePages(entries.toReversed(), 8)
  function toggle(entry: EntryView) {
    if (!entry.withdrawn) return call('credit.withdraw', { clusterId, entryId: entry.id })
    const announced = announcedAt(entry)
    const times = {
      from: isoTime(entry.from),
      to: isoTime(entry.to),
      announced: announced === null ? '' : isoTime(announced),
    }
    return call('credit.record', { clusterId, entry: { ...entry, ...times, nodes: nodeList(entry.nodes) } })
  }
  return (
    <section className="panel inset stack tight" aria-label="Recorded by hand">
      <h3>Recorded by hand</h3>
      {entries.length === 0 && (
        <p className="note">
          Nothing in this period. Record maintenance, our own actions and drills to leave them out, and outages that no
          monitor saw to add them.
        </p>
      )}
      <Problem message={error} />
      <ul>
        {shown.map((entry) => {
          const announced = announcedAt(entry)
          const name = `${KIND_WORDS[entry.kind]} on ${nodeList(entry.nodes) || 'all nodes'}`
          const action = entry.withdrawn ? 'Restore' : 'Withdraw'
          return (
            <li key={entry.id} className="row credit-item">
              <div>
                <p>{entry.withdrawn ? <s>{name}</s> : name}</p>
                <p className="note">
                  {dotted([
                    `${utcCell(entry.from)} to ${utcTime(entry.to)}`,
                    announced !== null && `announced ${utcTime(announced)}`,
                    entry.author,
                  ])}
                </p>
                <p className="note">
                  {entry.effect} {entry.note}
                </p>
              </div>
              <button
                type="button"
                className="button small push"
                aria-label={`${action}: ${name}`}
                onClick={() => run(() => toggle(entry))}
              >
                {action}
              </button>
            </li>
          )
        })}
      </ul>
      {more}
    </section>
  )
}
