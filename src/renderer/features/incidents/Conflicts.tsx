import { GitCompareArrows } from 'lucide-react'
import { utcTime } from '../../ui/format.ts'
import { Problem } from '../../ui/Problem.tsx'
import { useAction } from '../../ui/use-action.ts'
import { change, edit } from './actions.ts'
import { type IncidentProps, targetOf } from './props.ts'
import { type Settlement, settlementOf } from './settle.ts'

const NAMES: Record<string, string> = { startedAt: 'start' }

export function Conflicts(props: IncidentProps) {
  const { incident } = props
  const { run, error } = useAction()
  if (incident.conflicts.length === 0) return null
  const target = targetOf(props)
  const keep = (choice: Settlement) =>
    run(() => ('edit' in choice ? edit(target, choice.edit) : change('incidents.note', { ...target, ...choice })))
  return (
    <section className="panel inset stack incident-conflicts" aria-label="Conflicting edits">
      <div className="row">
        <GitCompareArrows size={14} />
        <h2>Conflicting edits</h2>
        <p className="note">Made on two computers. The upper one stands until someone chooses, or edits it again.</p>
      </div>
      {incident.conflicts.map((conflict) => (
        <fieldset key={JSON.stringify(conflict)} className="stack tight">
          <legend>The {NAMES[conflict.field] ?? conflict.field}</legend>
          {conflict.versions.map((version) => {
            const choice = settlementOf(incident, conflict, version)
            return (
              <div key={JSON.stringify(version)} className="row">
                <p className="incident-version">{version.text}</p>
                <span className="note figures push">
                  {version.author} · {utcTime(version.at)}
                </span>
                {choice && (
                  <button
                    type="button"
                    className="button small"
                    aria-label={`Keep this: ${version.text.slice(0, 100)}`}
                    onClick={() => keep(choice)}
                  >
                    Keep this
                  </button>
                )}
              </div>
            )
          })}
        </fieldset>
      ))}
      <Problem message={error} />
    </section>
  )
}
