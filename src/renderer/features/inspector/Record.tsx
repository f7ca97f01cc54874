import { Fragment } from 'react'
import type { NodeDetail } from '../../../core/fleet/views.ts'
import { utcTime } from '../../ui/format.ts'
import { StateChip } from '../../ui/StateChip.tsx'

export function Facts({ facts }: Pick<NodeDetail, 'facts'>) {
  if (facts.length === 0) return null
  return (
    <section className="stack tight" aria-label="Facts">
      <h3>Facts</h3>
      <dl className="pairs">
        {facts.map(({ label, value }) => (
          <Fragment key={`${label} ${value}`}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
    </section>
  )
}

export function Changes({ changes }: Pick<NodeDetail, 'changes'>) {
  if (changes.length === 0) return null
  return (
    <section className="stack tight" aria-label="Recent changes">
      <h3>Recent changes</h3>
      <ul className="stack">
        {changes.map(({ at, state, summary }) => (
          <li key={`${at} ${state} ${summary}`} className="stack tight">
            <div className="row">
              <StateChip state={state} />
              <span className="note figures push">{utcTime(at)}</span>
            </div>
            {summary && <p>{summary}</p>}
          </li>
        ))}
      </ul>
    </section>
  )
}
