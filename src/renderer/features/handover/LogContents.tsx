import { Fragment } from 'react'
import type { LogSummary, Tally } from '../../../core/handover/log-summary.ts'
import { dotted, figure, utcTime } from '../../ui/format.ts'

const listed = (tallies: Tally[]) => dotted(tallies.map(({ name, events }) => `${name} (${figure(events)})`))

export function LogContents({ summary: { clusters, span, authors, topics } }: { summary: LogSummary }) {
  if (!span) return null
  return (
    <dl className="pairs">
      {clusters.map(({ id, name, hosts }) => (
        <Fragment key={id}>
          <dt>Cluster</dt>
          <dd>
            {name.slice(0, 80)} <span className="mono">{hosts.slice(0, 300)}</span>
          </dd>
        </Fragment>
      ))}
      <dt>Written</dt>
      <dd>
        {utcTime(span.from)} to {utcTime(span.to)}
      </dd>
      <dt>By</dt>
      <dd>{listed(authors)}</dd>
      {topics.map(({ name, events }) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd className="figures">{figure(events)}</dd>
        </Fragment>
      ))}
    </dl>
  )
}
