// The contract's clauses on downtime and what it earns.
import { z } from 'zod'
import { duration, readDuration } from '../contract/duration.ts'

/** `benchmark` is a shortfall that someone measured and typed in, such as an all-reduce under the agreed figure. */
export const COUNTABLE = ['unreachable', 'gpu', 'network', 'storage', 'benchmark'] as const
export const EXCLUSIONS = ['maintenance', 'ownAction', 'drill'] as const
export type ExclusionKind = (typeof EXCLUSIONS)[number]

const oneOf = <const Values extends readonly [string, ...string[]]>(values: Values) =>
  z.enum(values, { error: ({ input }) => `${JSON.stringify(input)} is not known here. Use ${values.join(', ')}.` })

const percent = z
  .number('Write a percentage as a number, such as 99.5.')
  .min(0, 'A percentage is from 0 to 100.')
  .max(100, 'A percentage is from 0 to 100.')
const date = z.iso.date('Write a date as 2026-11-07.')

export type Allowance = { unit: 'time'; ms: number } | { unit: 'businessDays' | 'cycles'; count: number }

const allowance = z
  .union([z.string(), z.number()], 'Write it as 30d, 5 business days or 2 billing cycles.')
  .transform((typed, context): Allowance => {
    const text = String(typed).trim()
    const [, count, days] =
      /^(\d{1,3}) *(?:((?:business|working) days?)|(?:billing )?cycles?|months?)$/i.exec(text) ?? []
    if (count) return { unit: days ? 'businessDays' : 'cycles', count: Number(count) }
    const ms = readDuration(text)
    if (ms !== null) return { unit: 'time', ms }
    context.addIssue({
      code: 'custom',
      message: `"${text}" is not a length of time. Write it as 30d, 5 business days or 2 billing cycles.`,
    })
    return z.NEVER
  })

const tier = z.strictObject({
  below: percent.describe('It applies when uptime is strictly below this percentage.'),
  credit: percent.describe('The credit, as a percentage of the fee.'),
})

const availability = z.strictObject({
  scope: oneOf(['node', 'fleet', 'atLeast', 'allDown'])
    .default('node')
    .describe(
      'What uptime is measured on: each node, all node-time pooled (fleet), the time with enough nodes usable (atLeast), or the time in which not all are down at once (allDown).',
    ),
  usableNodes: z.int().min(1).optional().describe('With scope atLeast: how many nodes must be usable.'),
  counts: z
    .array(oneOf(COUNTABLE))
    .min(1, 'Name at least one cause that counts.')
    .default(['unreachable', 'gpu', 'network', 'storage'])
    .describe('The causes that count as downtime. A benchmark shortfall is typed in or imported.'),
  startsAt: oneOf(['fault', 'detection', 'notice'])
    .default('fault')
    .describe('Downtime starts at the fault, when a monitor first saw it, or at our notice: the filing of the ticket.'),
  endsAt: oneOf(['recovered', 'providerFixed'])
    .default('recovered')
    .describe('Downtime ends when we see the node recovered, or as soon as the provider says that it is fixed.'),
  minimumOutage: duration.prefault('0m').describe('A shorter outage is not counted at all.'),
  grace: duration.prefault('0m').describe('Taken off the start of each outage.'),
  longestOutage: duration.optional().describe('No more than this of one outage is counted.'),
  rounding: oneOf(['exact', 'up', 'down', 'unspecified'])
    .default('exact')
    .describe('How each outage is rounded to whole minutes. If unspecified, both answers are shown.'),
  period: oneOf(['calendarMonth', 'billingCycle', 'fromActivation', 'rolling'])
    .default('calendarMonth')
    .describe(
      'What uptime is measured over: the calendar month, a month from the billing day, each 30 days from activation, or the last 30 days.',
    ),
  billingDay: z.int().min(1).max(31).optional().describe('With period billingCycle: the day on which a cycle starts.'),
  activatedOn: date.optional().describe('The first day of service. The period that holds it is partial.'),
  lastDay: date.optional().describe('The last day of service. The period that holds it is partial.'),
  dayLength: oneOf(['real', '24h'])
    .default('real')
    .describe('A period has its real minutes, or 1,440 for each day even when the clocks change.'),
  excludes: z
    .array(oneOf(EXCLUSIONS))
    .default([...EXCLUSIONS])
    .describe('What is left out of downtime. Drills always are.'),
  maintenanceNotice: duration
    .prefault('0m')
    .describe('Maintenance is left out only if it was announced at least this long before it began.'),
  exclusionsShortenPeriod: z
    .boolean()
    .default(false)
    .describe('Whether time that is left out also leaves the total that uptime is measured against.'),
  tiers: z.array(tier).max(50).default([]).describe('The most generous tier that applies gives the credit.'),
  proRata: z.number().min(0).max(10_000).optional().describe('A multiplier on the price of the time lost.'),
  proRataRoundUp: duration.optional().describe('The multiplied time is rounded up to a whole number of these.'),
  stopPaying: z.boolean().default(false).describe('Nothing is paid for any node until the downtime ends.'),
  stacking: z
    .boolean()
    .default(false)
    .describe('Whether tiers, pro rata and stopped payment add up. Otherwise only the largest is paid.'),
  feeBase: oneOf(['affected', 'whole'])
    .default('affected')
    .describe(
      "With scope node: a tier is a share of each affected node's fee, or the worst node's tier of the whole bill.",
    ),
  feeShare: percent
    .default(100)
    .describe('The percentage of the bill that earns credit, where upfront payments or coupons do not.'),
  cap: z.number().min(0).max(10_000).optional().describe("The most that is paid, as a percentage of the period's fee."),
  minimumCredit: z.number().min(0).default(0).describe('A credit is paid only if it exceeds this amount.'),
  form: oneOf(['credit', 'voucher', 'extraTerm', 'refund']).default('credit').describe('How the credit is given.'),
  claimWithin: allowance
    .optional()
    .describe('How long there is to claim, such as 30d, 10 business days or 2 billing cycles.'),
  claimOpensAfter: allowance.optional().describe('No claim is taken until this has passed, such as 5 business days.'),
  claimFrom: oneOf(['periodEnd', 'incident'])
    .default('periodEnd')
    .describe("The claim window runs from the period's end, or from the start of its first counted outage."),
  claimCalendar: z
    .string()
    .optional()
    .describe('The calendar whose open days are business days. Without one they are Monday to Friday.'),
})

export type Availability = z.output<typeof availability>

export const creditTerms = {
  availability: availability.optional().describe('What counts as downtime, and what it earns.'),
}

/** For a contract with no such clauses, or no contract: everything counts, and nothing is earned. */
export const NO_TERMS: Availability = availability.parse({ counts: COUNTABLE })

type Terms = { nodes: number; calendars?: object; availability?: Availability }

export function checkCreditTerms(
  { nodes, calendars = {}, availability: terms }: Terms,
  context: z.RefinementCtx,
): void {
  if (!terms) return
  const refuse = (message: string, ...path: (string | number)[]) =>
    context.addIssue({ code: 'custom', message, path: ['availability', ...path] })
  const { scope, usableNodes, period, billingDay, activatedOn, lastDay, claimCalendar, tiers } = terms
  if (scope === 'atLeast' && usableNodes === undefined) refuse('Scope atLeast needs usableNodes.', 'scope')
  if (scope !== 'atLeast' && usableNodes !== undefined) refuse('usableNodes needs scope atLeast.', 'usableNodes')
  if (usableNodes !== undefined && usableNodes > nodes) refuse(`The contract has only ${nodes} nodes.`, 'usableNodes')
  if (period === 'billingCycle' && billingDay === undefined) refuse('Period billingCycle needs billingDay.', 'period')
  if (period !== 'billingCycle' && billingDay !== undefined)
    refuse('billingDay needs period billingCycle.', 'billingDay')
  if (period === 'fromActivation' && !activatedOn) refuse('Period fromActivation needs activatedOn.', 'period')
  if (activatedOn && lastDay && lastDay < activatedOn) refuse('The last day is before activatedOn.', 'lastDay')
  if (terms.proRataRoundUp && terms.proRata === undefined) refuse('proRataRoundUp needs proRata.', 'proRataRoundUp')
  if (claimCalendar !== undefined && claimCalendar !== 'always' && !Object.hasOwn(calendars, claimCalendar))
    refuse(`There is no calendar named ${claimCalendar}.`, 'claimCalendar')
  tiers.forEach(({ below }, at) => {
    if (tiers.findIndex((other) => other.below === below) < at) refuse(`Two tiers are below ${below}.`, 'tiers', at)
  })
}
