import { THRESHOLD_NAMES, THRESHOLDS } from '../../../core/health/thresholds.ts'
import { CopyButton } from '../../ui/CopyButton.tsx'
import { marked } from '../../ui/copied-text.ts'
import { Field } from '../../ui/Field.tsx'
import { ScrollBox } from '../../ui/ScrollBox.tsx'
import { type PartProps, SettingsPart } from './SettingsPart.tsx'

export function ThresholdsPart({ draft, problems, change }: PartProps) {
  return (
    <SettingsPart title="Thresholds" about="An empty field uses the default shown in it.">
      <div className="settings-fields three">
        {THRESHOLD_NAMES.map((name) => (
          <Field
            key={name}
            label={`${THRESHOLDS[name].label} (${THRESHOLDS[name].unit})`}
            placeholder={String(THRESHOLDS[name].value)}
            value={draft.thresholds[name] ?? ''}
            error={problems[`thresholds.${name}`]}
            onChange={(value) => change({ thresholds: { ...draft.thresholds, [name]: value } })}
          />
        ))}
        <Field
          label="Ignored Xids"
          hint="Codes, separated by commas."
          value={draft.ignoredXids}
          error={problems.ignoredXids}
          onChange={(ignoredXids) => change({ ignoredXids })}
        />
      </div>
    </SettingsPart>
  )
}

export function SudoPart({ cluster, draft, change }: PartProps) {
  const lines = cluster.sudoers.join('\n')
  return (
    <SettingsPart
      title="sudo"
      about="Many systems hide the kernel log from ordinary users, and Xids then go unchecked. These sudoers lines allow all that Warroom would run."
    >
      <ScrollBox label="sudoers lines" className="well mono">
        {lines}
      </ScrollBox>
      <div className="row">
        <label className="row">
          <input type="checkbox" checked={draft.sudo} onChange={(event) => change({ sudo: event.target.checked })} />
          Run these commands with sudo -n
        </label>
        <span className="push">
          <CopyButton text={() => marked(`${lines}\n`, cluster.simulated)} />
        </span>
      </div>
    </SettingsPart>
  )
}
