import { createEvent } from 'ics'
import type { MonthView } from '../../core/credit/api.ts'
import { money } from '../../core/credit/figures.ts'
import { InputError } from '../../core/input-error.ts'

/** An event in the last hour of the claim window, with reminders a week and a day before. */
export function deadlineFile(view: MonthView, clusterId: string, simulated: boolean): { name: string; text: string } {
  const { claimWindow, contract, period, credit } = view
  if (!contract || !claimWindow?.closesAt) throw new InputError('The contract sets no deadline: it has no claimWithin.')
  const title = `${simulated ? 'Simulated: ' : ''}Last chance to claim from ${contract.provider} for ${period.title}`
  const { error, value } = createEvent({
    // Exporting again updates the same event.
    uid: `claim-${encodeURIComponent(clusterId)}-${period.key}@warroom`,
    productId: 'Warroom',
    title,
    description: `${claimWindow.text} Supported when this was exported: ${money(credit.lower, contract.currency)}.`,
    start: claimWindow.closesAt - 3_600_000,
    end: claimWindow.closesAt,
    startInputType: 'utc',
    startOutputType: 'utc',
    alarms: [7, 1].map((days) => ({
      action: 'display',
      description: 'The claim window is closing',
      trigger: { days, before: true },
    })),
  })
  if (!value) throw new Error(`Cannot write the calendar file: ${error?.message}`)
  return { name: `${simulated ? 'simulated-' : ''}claim-deadline-${period.key}.ics`, text: value }
}
