import { useAction } from '../../ui/use-action.ts'
import { ask } from './store.ts'

/** The props of a `FormDialog` that does one thing to the incident, and closes when that has worked. */
export function useAnswer(work: () => Promise<unknown>) {
  const { run, error } = useAction()
  const onClose = () => ask(null)
  return { error, onClose, onSubmit: () => run(() => work().then(onClose)) }
}
