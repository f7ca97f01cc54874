// A ticket as it stands at a given time.
import { type ContractVersion, versionAt } from '../contract/contract.ts'
import { type Clock, clocksOf } from './clocks.ts'
import type { Filing, Logged } from './events.ts'
import { ladderOf, type Rung } from './ladder.ts'
import { isHumanReply, replay, type State } from './state.ts'
import { severitiesOf } from './targets.ts'
import type { FiledTicket, Ticket } from './ticket.ts'
import { WAIT_LABELS } from './words.ts'

export type TicketView = State &
  Omit<Filing, 'severity'> &
  Pick<Ticket, 'id' | 'clusterId' | 'incidentId' | 'entries' | 'conflicts'> & {
    filedAt: number
    filedSeverity: string | null
    replies: Extract<Logged, { kind: 'reply' }>[]
    firstHumanReplyAt: number | null
    /** These three are null again after a reopening. */
    replacedAt: number | null
    fixedAt: number | null
    closedAt: number | null
    owes: 'provider' | 'us' | 'nobody'
    nextMove: string
    /** The number of the contract's version in force when it was filed. */
    contractVersion: number | null
    /** Every run of every clock: the update clock has one for each silence. */
    clocks: Clock[]
    /** Why there are no clocks. */
    unclocked: string | null
    ladder: Rung[]
  }

function moveOf({ status, wait }: State, answered: boolean): Pick<TicketView, 'owes' | 'nextMove'> {
  if (status === 'closed') return { owes: 'nobody', nextMove: 'Closed' }
  if (status === 'fixed') return { owes: 'us', nextMove: 'Check the fix, then close or reopen' }
  if (wait === 'waitingOnUs') return { owes: 'us', nextMove: "Answer the provider's question" }
  if (wait) return { owes: 'provider', nextMove: WAIT_LABELS[wait] }
  return { owes: 'provider', nextMove: answered ? 'An update or a fix' : 'A first reply from a person' }
}

function whyUnclocked(versions: ContractVersion[], version: ContractVersion | undefined, severity: string | null) {
  if (versions.length === 0) return 'There is no contract, so no clock runs.'
  if (!version) return 'It was filed before the contract took effect, so no clock runs.'
  if (severitiesOf(version.contract).length === 0) return 'The contract sets no response times, so no clock runs.'
  if (severity === null) return 'It has no severity, so no clock runs.'
  return `The contract has no clock that runs now for severity ${severity}.`
}

export function viewOfTicket(ticket: FiledTicket, versions: ContractVersion[], now: number): TicketView {
  const { id, clusterId, incidentId, at: filedAt, filing, entries, conflicts } = ticket
  const { state, changes } = replay(filing.severity, entries)
  const history = { filedAt, severity: filing.severity, changes }
  const version = versionAt(versions, filedAt)
  // A colleague's clock may be ahead of this one.
  const clocks = version ? clocksOf(version.contract, history, Math.max(now, entries.at(-1)?.at ?? filedAt)) : []
  const reopened = changes.findLastIndex(({ before, after }) => before.status !== 'open' && after.status === 'open')
  const since = (kind: Logged['kind']) => entries.slice(reopened + 1).find((entry) => entry.kind === kind)?.at ?? null
  const firstHumanReplyAt = entries.find(isHumanReply)?.at ?? null
  return {
    ...filing,
    ...state,
    ...moveOf(state, firstHumanReplyAt !== null),
    id,
    clusterId,
    incidentId,
    entries,
    conflicts,
    filedAt,
    filedSeverity: filing.severity,
    replies: entries.filter((entry) => entry.kind === 'reply'),
    firstHumanReplyAt,
    replacedAt: since('replaced'),
    fixedAt: since('fixed'),
    closedAt: ticket.until,
    contractVersion: version?.number ?? null,
    clocks,
    unclocked: clocks.length > 0 ? null : whyUnclocked(versions, version, state.severity),
    ladder: ladderOf(version?.contract, history, clocks),
  }
}
