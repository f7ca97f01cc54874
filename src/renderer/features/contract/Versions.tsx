import { Check, CircleMinus, Clock, TriangleAlert } from 'lucide-react'
import { useState } from 'react'
import type { VersionView } from '../../../core/contract/api.ts'
import { rivalText } from '../../../core/contract/version-record.ts'
import { call } from '../../ui/engine.ts'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { utcTime } from '../../ui/format.ts'
import { ScrollBox } from '../../ui/ScrollBox.tsx'
import { useAction } from '../../ui/use-action.ts'
import { Caution } from './Caution.tsx'

type Props = {
  clusterId: string
  versions: VersionView[]
  shownId: string | undefined
  inForceId: string | undefined
  firstRecordAt: number | null
  onShow: (version: VersionView) => void
  onEdit: (text: string, from: VersionView) => void
  onWithdrawn: () => void
}

const minute = (at: number) => utcTime(at).replace(/:\d\d UTC/, ' UTC')

function standingOf({ withdrawn, unreadable, effectiveFrom }: VersionView, inForce: boolean) {
  if (withdrawn) return { Icon: CircleMinus, label: 'Withdrawn', tone: '' }
  if (unreadable) return { Icon: TriangleAlert, label: 'Not applied', tone: 'warning' }
  if (inForce) return { Icon: Check, label: 'In force', tone: '' }
  return effectiveFrom > Date.now() ? { Icon: Clock, label: 'To come', tone: '' } : null
}

function Conflicts({ version, onEdit }: { version: VersionView; onEdit: Props['onEdit'] }) {
  const rivals = version.conflicts.flatMap((conflict) => conflict.versions)
  if (rivals.length === 0) return null
  return (
    <>
      <Caution>Edited in two places at once. The first below stands until someone corrects the version.</Caution>
      {rivals.map(({ text, author, at }) => {
        const contract = rivalText(text)
        return (
          <details key={`${author} ${at}`}>
            <summary>
              {author}, {minute(at)}
            </summary>
            <div className="stack tight">
              <ScrollBox label={`The edit by ${author}`} className="well mono">
                {text}
              </ScrollBox>
              {contract !== null && (
                <button type="button" className="button small" onClick={() => onEdit(contract, version)}>
                  Edit this text
                </button>
              )}
            </div>
          </details>
        )
      })}
    </>
  )
}

function WithdrawDialog(props: { clusterId: string; version: VersionView; onDone: () => void; onClose: () => void }) {
  const { clusterId, version, onDone, onClose } = props
  const { run, error } = useAction()
  return (
    <FormDialog
      title={`Withdraw version ${version.number}?`}
      submit="Withdraw"
      destructive
      error={error}
      onClose={onClose}
      onSubmit={() =>
        run(() => call('contract.withdraw', { clusterId, versionId: version.id }).then(onDone).then(onClose))
      }
    >
      <p>
        The version before it, if there is one, then holds in its place. Exported claims stay as they are, and the
        version can be restored.
      </p>
    </FormDialog>
  )
}

export function Versions({
  clusterId,
  versions,
  shownId,
  inForceId,
  firstRecordAt,
  onShow,
  onEdit,
  onWithdrawn,
}: Props) {
  const [withdrawing, setWithdrawing] = useState<VersionView | null>(null)
  if (versions.length === 0) return null
  const earliest = versions.find(({ withdrawn, unreadable }) => !withdrawn && !unreadable)
  return (
    <section className="panel contract-versions" aria-label="Versions">
      <h2>Versions</h2>
      {!inForceId && <Caution>No version is in force now.</Caution>}
      {earliest && firstRecordAt !== null && firstRecordAt < earliest.effectiveFrom && (
        <Caution>
          Records go back to {minute(firstRecordAt)}, before any version holds. To cover them, correct the date of
          version {earliest.number}.
        </Caution>
      )}
      <ul>
        {versions.toReversed().map((version) => {
          const { id, number, effectiveFrom, author, at, changed, withdrawn, unreadable } = version
          const standing = standingOf(version, id === inForceId)
          return (
            <li key={id} className="stack tight" aria-current={id === shownId}>
              <div className="row">
                <button type="button" className="contract-version" onClick={() => onShow(version)}>
                  <strong>Version {number}</strong>
                </button>
                {standing && (
                  <span className={`chip ${standing.tone}`}>
                    <standing.Icon size={12} /> {standing.label}
                  </span>
                )}
                {!withdrawn && (
                  <button
                    type="button"
                    className="button small push"
                    aria-label={`Withdraw version ${number}`}
                    onClick={() => setWithdrawing(version)}
                  >
                    Withdraw…
                  </button>
                )}
              </div>
              <div>
                <p>From {minute(effectiveFrom)}</p>
                <p className="note">
                  Saved by {author}, {minute(at)}
                </p>
                {changed && (
                  <p className="note">
                    {withdrawn ? 'Withdrawn' : 'Corrected'} by {changed.author}, {minute(changed.at)}
                  </p>
                )}
              </div>
              {unreadable && !withdrawn && (
                <Caution>
                  This Warroom cannot read it, so the version before it holds here. It may come from a newer Warroom.{' '}
                  {unreadable}
                </Caution>
              )}
              <Conflicts version={version} onEdit={onEdit} />
            </li>
          )
        })}
      </ul>
      {withdrawing && (
        <WithdrawDialog
          clusterId={clusterId}
          version={withdrawing}
          onDone={onWithdrawn}
          onClose={() => setWithdrawing(null)}
        />
      )}
    </section>
  )
}
