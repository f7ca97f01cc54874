// Whom to turn to next, and when.
import { calendarNamed, deadline } from './calendar.ts'
import type { Clock, History } from './clocks.ts'
import { asSpans, isHumanReply, waitsOf } from './state.ts'
import { ALWAYS, type Step, type SupportTerms } from './terms.ts'
import { CLOCK_LABELS, lengthText } from './words.ts'

export type Rung = {
  role: string
  contact: string | null
  /** When it falls due, in words. */
  rule: string
  /** As things stand. Null if nothing will make it due. */
  dueAt: number | null
  sentAt: number | null
}

/** For a contract that names no steps. */
const USUAL: Step[] = [
  { role: 'Product manager, with the responsible engineer', onBreach: 'any' },
  { role: 'Executive' },
]

function ruleOf({ noReplyFor, unfixedFor, onBreach, calendar = ALWAYS }: Step): string {
  const length = (ms: number) => `${lengthText(ms)}${calendar === ALWAYS ? '' : ` of ${calendar} hours`}`
  const rule = [
    noReplyFor !== undefined && `after ${length(noReplyFor)} with no human reply`,
    unfixedFor !== undefined && `if not fixed in ${length(unfixedFor)}`,
    onBreach && `if ${onBreach === 'any' ? 'any clock' : `the ${CLOCK_LABELS[onBreach].toLowerCase()}`} is missed`,
  ]
    .filter(Boolean)
    .join(', or ')
  return rule.replace(/^./, (first) => first.toUpperCase()) || 'When you judge it time'
}

/** The steps after the support queue. Time in which the provider waits on us makes none of them due. */
export function ladderOf(terms: SupportTerms | undefined, { filedAt, changes }: History, clocks: Clock[]): Rung[] {
  const steps = terms?.escalation?.length ? terms.escalation : USUAL
  const open = (changes.at(-1)?.after.status ?? 'open') === 'open'
  const ours = asSpans(waitsOf(changes).filter(({ reason }) => reason === 'waitingOnUs'))
  const silentSince = changes.findLast(({ entry }) => isHumanReply(entry) || entry.kind === 'reopened')?.entry.at
  return steps.map((step, place) => {
    const calendar = calendarNamed(terms ?? { timeZone: 'UTC' }, step.calendar)
    const after = (from: number, ms?: number) => (ms === undefined ? null : deadline(calendar, from, ms, ours))
    const times = [
      after(silentSince ?? filedAt, step.noReplyFor),
      after(filedAt, step.unfixedFor),
      ...clocks
        .filter(({ name }) => step.onBreach === 'any' || step.onBreach === name)
        .map(({ endedAt, dueAt, breachedAt }) => (endedAt === null ? dueAt : breachedAt)),
    ].filter((time) => time !== null)
    const sent = changes.filter(({ entry }) => entry.kind === 'escalated' && entry.role === step.role)
    const sameRoleBefore = steps.slice(0, place).filter(({ role }) => role === step.role).length
    return {
      role: step.role,
      contact: step.contact ?? null,
      rule: ruleOf(step),
      dueAt: open && times.length > 0 ? Math.min(...times) : null,
      sentAt: sent[sameRoleBefore]?.entry.at ?? null,
    }
  })
}

/** The lowest step that is due and unsent, or else the next to fall due, or else the lowest unsent. */
export function nextRung(ladder: Rung[], now: number): Rung | undefined {
  const due = ({ dueAt }: Rung) => Math.max(dueAt ?? Number.MAX_VALUE, now)
  return ladder.filter(({ sentAt }) => sentAt === null).sort((a, b) => due(a) - due(b))[0]
}
