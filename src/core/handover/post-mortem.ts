// A post-mortem draft: what the record knows, and headed gaps for what only people do.

import { type Cost, unobservedText } from '../credit/cost.ts'
import { hours, money } from '../credit/figures.ts'
import { total, union } from '../credit/spans.ts'
import { type Capture, outcomeText } from '../evidence/capture.ts'
import type { Fault } from '../fleet/faults.ts'
import type { IncidentView } from '../incidents/api.ts'
import { nodeList } from '../incidents/node-list.ts'
import { standingText, targetText } from '../tickets/clock-words.ts'
import type { Clock } from '../tickets/clocks.ts'
import type { TicketView } from '../tickets/view.ts'
import { CLOCK_LABELS, lengthText, ticketName } from '../tickets/words.ts'
import { utcText } from '../time.ts'
import { plural } from '../words.ts'
import { clipped } from './conflicts.ts'
import { blocks, bullets, code, fenced, plain, quote, SIMULATED } from './markdown.ts'

export type PostMortemFacts = {
  clusterName: string | null
  simulated: boolean
  author: string
  now: number
  incident: IncidentView
  faults: Fault[]
  costs: Cost[]
  tickets: TicketView[]
  captures: Capture[]
}

const RAW_FAULTS = 5
const RAW_CHARS = 2000

const GAPS = [
  ['Cause', 'What failed, and why. Say what is proven and what is a guess.'],
  ['What went well', 'What shortened the outage, and should be kept.'],
  ['What went badly', 'Where time was lost, on our side and the provider’s. Name steps, not people.'],
  ['Actions', 'Each with an owner and a date.'],
]

const gap = (prompt: string) => `*To fill in: ${prompt}*`

function summaryText({ clusterName, incident, faults }: PostMortemFacts): string {
  const { at, until, owner, nodes, ids, id } = incident
  const seen = faults.flatMap(({ spells }) => spells.flatMap(({ from, seenAt }) => (from >= at ? seenAt : [])))
  const firstSeen = seen.reduce((earliest, time) => Math.min(earliest, time), Infinity)
  return bullets([
    clusterName !== null && `Cluster: ${plain(clusterName)}`,
    nodes.length > 0 && `Nodes: ${code(nodeList(nodes))}`,
    `Started: ${utcText(at)}`,
    seen.length > 0 && `First seen by a monitor: ${utcText(firstSeen)}, after ${lengthText(firstSeen - at)}`,
    until === null ? '**Still open**' : `Resolved: ${utcText(until)}, after ${lengthText(until - at)}`,
    `Owner: ${plain(owner ?? 'nobody')}`,
    ids.length > 1 && `Also known as: ${plain(ids.filter((other) => other !== id).join(', '))}`,
  ])
}

type Loss = { node: string; ms: number }

const msOf = (rows: { ms: number }[]) => rows.reduce((sum, { ms }) => sum + ms, 0)

const lossesText = (losses: Loss[]): string =>
  bullets(
    [...Map.groupBy(losses, ({ ms }) => lengthText(ms))].map(
      ([length, same]) => `${code(nodeList(same.map(({ node }) => node)))}: ${length}`,
    ),
  )

function priceText({ period, contract, nodes, ledger, credit }: Cost): string {
  if (!contract) return `${period.title}: no contract was in force, so the time has no price.`
  const cash = (amount: number) => plain(money(amount, contract.currency))
  const worth = nodes.reduce((sum, node) => sum + node.worth, 0)
  const counted = msOf(ledger.filter(({ verdict }) => verdict === 'counted'))
  return (
    `${period.title}: ${hours(msOf(nodes))} node-hours, worth ${cash(worth)}. ` +
    `Contract version ${contract.version} counts ${hours(counted)} node-hours, and ${cash(credit)} is claimable.`
  )
}

/** The figures of the incident's cost panel. */
function costText(costs: Cost[]): string {
  const priced = costs.filter(({ nodes }) => nodes.length > 0)
  const byNode = Map.groupBy(
    priced.flatMap(({ nodes }) => nodes),
    ({ name }) => name,
  )
  const losses = [...byNode].map(([node, own]) => ({ node, ms: msOf(own) }))
  if (losses.length === 0) return ''
  const unobservedMs = costs.reduce((sum, cost) => sum + cost.unobservedMs, 0)
  return blocks(
    `${plural(losses.length, 'node')} could not be used for ${hours(msOf(losses))} node-hours in all.` +
      (unobservedMs >= 1000
        ? ` ${unobservedText({ unobservedMs, nodes: [...byNode.values()].flatMap((own) => own.slice(0, 1)) })}`
        : ''),
    lossesText(losses),
    ...priced.map(priceText),
  )
}

function faultTimeText({ incident, faults, now }: PostMortemFacts): string {
  const lost = [...Map.groupBy(faults, ({ node }) => node)].map(([node, own]) => {
    const critical = own.flatMap(({ spells }) => spells.filter(({ severity }) => severity === 'critical'))
    const cut = critical.map(({ from, to }) => ({
      from: Math.max(from, incident.at),
      to: Math.min(to ?? now, incident.until ?? now),
    }))
    return { node, ms: total(union(cut)) }
  })
  const hit = lost.filter(({ ms }) => ms > 0)
  if (hit.length === 0) return 'No monitor recorded a fault during this incident, so its downtime is not known.'
  return blocks(
    `${plural(hit.length, 'node')} had a fault for ${hours(msOf(hit))} node-hours in all. Each fault is counted ` +
      `from its start until a monitor saw it gone, or ${incident.until === null ? 'now' : 'the incident was resolved'}.`,
    lossesText(hit),
  )
}

function impactText(facts: PostMortemFacts): string {
  const gpus = facts.incident.faults.flatMap(({ node, gpus: own }) =>
    own.map(({ index, serial, uuid }) => `${code(node)}, GPU ${index ?? '?'}: ${code(serial ?? uuid ?? 'no serial')}`),
  )
  return blocks(
    costText(facts.costs) || faultTimeText(facts),
    gpus.length > 0 && 'The GPUs:',
    bullets([...new Set(gpus)]),
  )
}

function clocksText(ticket: TicketView, now: number): string {
  const { filedAt, severity, clocks, unclocked, contractVersion } = ticket
  const line = (clock: Clock) =>
    `${CLOCK_LABELS[clock.name]} (${plain(targetText(clock))}): ` +
    (clock.breachedAt === null ? standingText(clock, now) : `**${standingText(clock, now)}**`) +
    (clock.dueAt === null ? '' : `. Due ${utcText(clock.dueAt)}`)
  const terms = [severity, contractVersion !== null && `contract version ${contractVersion}`].filter(Boolean)
  return blocks(
    `### ${plain(ticketName(ticket))}`,
    bullets([
      plain([`Filed ${utcText(filedAt)}`, ...terms].join(', ')),
      ...clocks.map(line),
      unclocked && plain(unclocked),
    ]),
  )
}

function evidenceText({ incident, captures }: PostMortemFacts): string {
  const raw = [...new Set(incident.faults.map(({ evidence }) => evidence.trim()))].filter(Boolean)
  const captured = captures.map(({ node, at, items, unfinished }) =>
    blocks(
      `### From ${plain(node)}, ${utcText(at)}`,
      bullets([
        ...items.map(
          (item) =>
            `${code(item.name)}: ${plain(outcomeText(item))}${item.file ? `. SHA-256 ${code(item.file.sha256)}` : ''}`,
        ),
        ...unfinished.map((name) => `${code(name)}: Not finished`),
      ]),
    ),
  )
  return blocks(
    ...raw.slice(0, RAW_FAULTS).map((lines) => fenced(clipped(lines, RAW_CHARS))),
    raw.length > RAW_FAULTS && `The lines of ${plural(raw.length - RAW_FAULTS, 'more fault')} are in the incident.`,
    blocks(...captured) || 'No files were captured.',
  )
}

export function postMortemMarkdown(facts: PostMortemFacts): string {
  const { incident, tickets, simulated, author, now } = facts
  const timeline = incident.timeline.map(
    ({ at, title, text, author: by }) =>
      `**${utcText(at)}** ${plain(title)}${by && ` (${plain(by)})`}${text.trim() && `\n${quote(text, '  ')}`}`,
  )
  const text = blocks(
    `# Post-mortem${simulated ? ' (simulated)' : ''}: ${plain(`${incident.id}, ${incident.title}`)}`,
    simulated && SIMULATED,
    `A draft from the record, made by ${plain(author)} at ${utcText(now)}.`,
    '## Summary',
    summaryText(facts),
    gap('What happened, in two sentences, for someone who was not there.'),
    '## Impact',
    impactText(facts),
    gap('The jobs that stopped, and the work that was lost.'),
    '## Timeline',
    bullets(timeline),
    "## The provider's clocks",
    blocks(...tickets.map((ticket) => clocksText(ticket, now))) || 'No ticket was filed.',
    '## Evidence',
    evidenceText(facts),
    ...GAPS.map(([heading, prompt = '']) => blocks(`## ${heading}`, gap(prompt))),
  )
  return `${text}\n`
}
