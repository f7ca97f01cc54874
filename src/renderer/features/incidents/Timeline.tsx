import { useLayoutEffect, useRef, useState } from 'react'
import { nodeList } from '../../../core/incidents/node-list.ts'
import { useClock } from '../../ui/clock.ts'
import { figure, utcClock } from '../../ui/format.ts'
import { ScrollBox } from '../../ui/ScrollBox.tsx'
import { currentNodes, useFleet } from '../fleet/store.ts'
import { conditionOf } from './condition.ts'
import { Entry } from './Entry.tsx'
import { NoteBox } from './NoteBox.tsx'
import type { IncidentProps } from './props.ts'
import { dayText } from './times.ts'
import './timeline.css'

/** A node that flaps for weeks has more entries than can be drawn at once. */
const PAGE = 200

/** Ends the timeline of an incident that still has a fault, with what to do about it. */
function Now({ incident: { faulty, faults } }: Pick<IncidentProps, 'incident'>) {
  const clock = useClock(({ now }) => utcClock(now).slice(0, 5))
  const action = faults.find((fault) => fault.action && faulty.includes(fault.node))?.action
  const condition = conditionOf({ nodes: faulty, faulty }, useFleet(currentNodes))
  return (
    <li className="entry" data-kind="now">
      <time className="mono">{clock}</time>
      <span className="entry-icon" />
      <div className="entry-words">
        <strong>
          {condition?.text}: {nodeList(faulty)}
        </strong>
        {action && <p className="entry-text">{action}</p>}
      </div>
    </li>
  )
}

export function Timeline(props: IncidentProps) {
  const { timeline, faulty, me } = props.incident
  const [limit, setLimit] = useState(PAGE)
  const today = useClock(({ now }) => dayText(now))
  const days = Map.groupBy(timeline.slice(-limit), ({ at }) => dayText(at))
  if (faulty.length > 0 && !days.has(today)) days.set(today, [])

  const box = useRef<HTMLDivElement>(null)
  const known = useRef<Set<string>>(null)
  const atEnd = useRef(true)
  // It follows the end unless the reader has scrolled back, and shows where a backdated note has gone.
  useLayoutEffect(() => {
    const added = timeline.find(
      ({ id, kind, author }) => kind === 'note' && author === me && known.current?.has(id) === false,
    )
    known.current = new Set(timeline.map(({ id }) => id))
    if (atEnd.current) box.current?.scrollTo(0, box.current.scrollHeight)
    if (added)
      box.current?.querySelector(`[data-entry="${CSS.escape(added.id)}"]`)?.scrollIntoView({ block: 'nearest' })
  }, [timeline, me])

  return (
    <section className="panel timeline" aria-label="Timeline">
      <div className="row">
        <h2>Timeline</h2>
        <span className="note push">Times in UTC</span>
      </div>
      <ScrollBox
        ref={box}
        label="Entries"
        className="timeline-scroll"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          atEnd.current = scrollHeight - scrollTop - clientHeight < 40
        }}
      >
        {timeline.length > limit && (
          <button type="button" className="button small" onClick={() => setLimit(limit + PAGE)}>
            Show earlier entries ({figure(timeline.length - limit)})
          </button>
        )}
        {[...days].map(([day, entries]) => (
          <div key={day}>
            <h3 className="timeline-day note">{day}</h3>
            <ul>
              {entries.map((entry) => (
                <Entry key={`${entry.id} ${entry.kind} ${entry.title}`} {...props} entry={entry} />
              ))}
              {day === today && faulty.length > 0 && <Now {...props} />}
            </ul>
          </div>
        ))}
      </ScrollBox>
      <NoteBox {...props} />
    </section>
  )
}
