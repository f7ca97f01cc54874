// The contract's clauses on support: calendars, targets, and whom to turn to.
import { z } from 'zod'
import { duration } from '../contract/duration.ts'
import { timeZone } from '../contract/time-zone.ts'
import { weeklyHours } from './hours.ts'

export const ALWAYS = 'always'
export const CLOCKS = ['firstResponse', 'update', 'resolution', 'replacement'] as const
export const WAITS = ['waitingOnUs', 'waitingOnVendor', 'scheduled'] as const

export type ClockName = (typeof CLOCKS)[number]
export type Wait = (typeof WAITS)[number]

const name = z.string().trim().min(1).max(100)
const text = z.string().trim().min(1).max(300)
const dates = z.array(z.iso.date('Write a real date, as 2026-11-26.')).max(5000)
const clocks = z.array(z.enum(CLOCKS))

const calendar = z.strictObject({
  timeZone: timeZone.optional().describe("The zone of these hours. The contract's own, if left out."),
  hours: weeklyHours.describe('Open hours by day, such as mon-fri: 09:00-17:00. A range may cross midnight.'),
  holidays: dates.default([]).describe('Dates on which no range starts.'),
  workdays: dates.default([]).describe("Make-up working days. They take Monday's hours."),
})

const onReopen = z.enum(['resume', 'restart', 'continue'])
const onSeverityChange = z.enum(['recount', 'restart'])

const fullTarget = z.strictObject({
  within: duration.describe("How much of the calendar's open time the provider has."),
  calendar: name.optional().describe("The calendar that this clock runs on, if not the severity's."),
  onReopen: onReopen.optional().describe('What reopening does to this clock, if not what support says.'),
  onSeverityChange: onSeverityChange.optional().describe('What a new severity does to this clock, likewise.'),
})

export type Target = z.output<typeof fullTarget>

// A union would hide which part of a target is wrong, so the short form is written out first.
const target = z.preprocess((typed) => (typeof typed === 'object' ? typed : { within: typed }), fullTarget).optional()

const severity = z.strictObject({
  calendar: name.optional().describe('The calendar that its clocks run on. Around the clock, if left out.'),
  firstResponse: target.describe('Time to the first reply from a person.'),
  update: target.describe('The longest silence after that first reply.'),
  resolution: target.describe('Time until the provider says that it is fixed.'),
  replacement: target.describe('Time until the node is replaced or fixed.'),
})

export const support = z.strictObject({
  email: z.email('Write an e-mail address.').max(300).optional().describe('Where tickets are sent.'),
  portal: z
    .url({ protocol: /^https$/, error: 'Write a link that starts with https://.' })
    .max(2000)
    .optional()
    .describe("The provider's support portal."),
  calendar: name.optional().describe('The calendar on which people answer.'),
  pauses: z
    .strictObject({
      waitingOnUs: clocks.default([...CLOCKS]).describe('Clocks that stop while the provider waits for us.'),
      waitingOnVendor: clocks.default([]).describe('Clocks that stop while it waits for its own supplier.'),
      scheduled: clocks.default([]).describe('Clocks that stop while agreed work waits for its time.'),
    })
    .prefault({})
    .describe('Which waiting states stop which clocks.'),
  onReopen: onReopen
    .default('resume')
    .describe('On reopening, clocks resume where they stopped, restart from zero, or continue as if never stopped.'),
  onSeverityChange: onSeverityChange
    .default('recount')
    .describe('On a new severity, clocks recount from their start by its terms, or restart at the change.'),
  warnBefore: duration.prefault('1h').describe("How much of a clock's own time is left when Warroom warns."),
})

const step = z.strictObject({
  role: text.regex(/^\P{Cc}*$/u, 'Write the role on one line.').describe('Such as Duty manager.'),
  contact: text.optional().describe('A name, an e-mail address or a telephone number.'),
  noReplyFor: duration.optional().describe('Falls due after this long with no reply from a person.'),
  unfixedFor: duration.optional().describe('Falls due this long after filing, if it is not fixed.'),
  onBreach: z
    .enum(['any', ...CLOCKS])
    .optional()
    .describe('Falls due when this clock is missed.'),
  calendar: name.optional().describe('The calendar that its times run on. Around the clock, if left out.'),
})

export const supportTerms = {
  calendars: z.record(name, calendar).optional().describe('Business hours, by name. "always" is built in.'),
  severities: z.record(name, severity).optional().describe("The provider's targets for each severity of ticket."),
  support: support.optional().describe('How to reach support, and the rules of its clocks.'),
  escalation: z.array(step).max(20).optional().describe('Whom to turn to after the support queue, in order.'),
}

export type SupportTerms = z.output<z.ZodObject<typeof supportTerms>> & { timeZone: string }
export type Support = z.output<typeof support>
export type Step = z.output<typeof step>

export function checkSupportTerms(terms: SupportTerms, context: z.RefinementCtx): void {
  const refuse = (path: (string | number)[], message: string) => context.addIssue({ code: 'custom', path, message })
  const known = [...new Set([...Object.keys(terms.calendars ?? {}), ALWAYS])]
  function checkName(holder: { calendar?: string } | undefined, ...path: (string | number)[]): void {
    if (holder?.calendar !== undefined && !known.includes(holder.calendar))
      refuse([...path, 'calendar'], `There is no calendar named "${holder.calendar}". Use one of: ${known.join(', ')}.`)
  }
  for (const [key, { hours, holidays, workdays }] of Object.entries(terms.calendars ?? {})) {
    if (key === ALWAYS) refuse(['calendars', key], '"always" is built in. Give this calendar another name.')
    const both = workdays.findIndex((date) => holidays.includes(date))
    if (both >= 0) refuse(['calendars', key, 'workdays', both], `${workdays[both]} is listed as a holiday too.`)
    if (workdays.length > 0 && hours[0]?.length === 0)
      refuse(['calendars', key, 'workdays'], "Workdays take Monday's hours, and Monday has none.")
  }
  for (const [key, targets] of Object.entries(terms.severities ?? {})) {
    checkName(targets, 'severities', key)
    for (const clock of CLOCKS) checkName(targets[clock], 'severities', key, clock)
  }
  checkName(terms.support, 'support')
  for (const [at, rung] of (terms.escalation ?? []).entries()) checkName(rung, 'escalation', at)
}
