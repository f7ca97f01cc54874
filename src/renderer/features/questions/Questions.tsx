import { useFleet } from '../fleet/store.ts'
import { HostKeysDialog } from './HostKeysDialog.tsx'
import { PassphraseDialog } from './PassphraseDialog.tsx'

/** One at a time, oldest first. A dialog closes when the engine withdraws its question. */
export function Questions() {
  const question = useFleet((fleet) => fleet.questions[0])
  if (!question) return null
  return question.kind === 'host-keys' ? (
    <HostKeysDialog key={question.id} id={question.id} cluster={question.cluster} keys={question.keys} />
  ) : (
    <PassphraseDialog key={question.id} question={question} />
  )
}
