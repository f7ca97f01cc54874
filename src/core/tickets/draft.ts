// The text of a provider ticket, from what the incident knows.
import type { Contract } from '../contract/contract.ts'
import { type Capture, identityOf, outcomeText } from '../evidence/capture.ts'
import type { IncidentFault } from '../incidents/events.ts'
import type { Incident } from '../incidents/incident.ts'
import { nodeList } from '../incidents/node-list.ts'
import { utcText } from '../time.ts'
import { plural } from '../words.ts'
import { compose, type Message, section } from './mail.ts'

export const PERMISSION = {
  ask: 'Please ask us before you reboot or take a node.',
  given: 'You may reboot or take the affected nodes without asking us.',
}

/** A file system fails on every node at once, and a ticket must stay readable. */
const MAX_LISTED = 12
const MAX_RAW_LINES = 12
const MAX_CHARS = 2000

export type EarlierTicket = { serial: string; name: string; filedAt: number; title: string }

export type DraftInput = {
  incident: Incident
  cluster: string | undefined
  contract: Contract | undefined
  captures: Capture[]
  earlier: EarlierTicket[]
  author: string
  simulated: boolean
}

const first = (lines: string[], noun: string, most = MAX_LISTED) => [
  ...lines.slice(0, most).map((line) => (line.length > MAX_CHARS ? `${line.slice(0, MAX_CHARS)} [cut]` : line)),
  lines.length > most && `and ${plural(lines.length - most, `more ${noun}`)}`,
]

const labelled = (parts: Record<string, string | null | undefined>) =>
  Object.entries(parts)
    .flatMap(([label, value]) => (value ? `${label} ${value}` : []))
    .join(', ')

function nodeLines(node: string, faults: IncidentFault[], captures: Capture[]): string {
  const own = faults.filter((fault) => fault.node === node)
  const identity = identityOf(captures, node)
  const gpus = new Map(own.flatMap(({ gpus }) => gpus).map((gpu) => [gpu.uuid ?? gpu.pciBusId ?? gpu.index, gpu]))
  const ids = labelled({
    'instance id': identity?.instanceId,
    'boot id': own[0]?.bootId || identity?.bootId,
    driver: identity?.driver,
    kernel: identity?.kernel,
    switch: own[0]?.switch,
  })
  const cards = [...gpus.values()].map(({ index, model, serial, uuid, pciBusId }) => {
    const vbios = identity?.gpus.find((gpu) => uuid !== null && gpu.uuid === uuid)?.vbios
    const about = labelled({ serial: serial ?? 'not read', UUID: uuid, PCI: pciBusId, model, VBIOS: vbios })
    return `  GPU${index === null ? '' : ` ${index}`}: ${about}`
  })
  return [ids ? `${node}: ${ids}` : node, ...cards].join('\n')
}

function evidenceLines(captures: Capture[]): string[] {
  return captures.flatMap(({ node, items }) =>
    items.flatMap(({ name, file, ...item }) =>
      file ? `${node}/${name}: ${outcomeText(item).toLowerCase()}, SHA-256 ${file.sha256}` : [],
    ),
  )
}

export function draftTicket({
  incident,
  cluster,
  contract,
  captures,
  earlier,
  author,
  simulated,
}: DraftInput): Message {
  const { id, title, at, until, nodes, faults, timeline } = incident
  const alike = [...Map.groupBy(faults, ({ summary }) => summary)]
  const seen = alike.map(
    ([summary, same]) =>
      `${utcText(same[0]?.at ?? at)}  ${nodeList([...new Set(same.map(({ node }) => node))])}: ${summary}`,
  )
  const raw = alike
    .slice(0, MAX_LISTED)
    .flatMap(([, [fault]]) =>
      fault?.evidence ? section(`From ${fault.node}:`, first(fault.evidence.split('\n'), 'line', MAX_RAW_LINES)) : [],
    )
  const notes = timeline.flatMap((entry) => (entry.kind === 'note' ? `${utcText(entry.at)}  ${entry.text}` : []))
  const before = earlier.map((one) => `${one.serial}: ${one.name}, filed ${utcText(one.filedAt)} (${one.title})`)
  const machines = nodes.map((node) => nodeLines(node, faults, captures))
  const request = until === null ? 'Please repair or replace what has failed' : 'Please tell us the cause'
  return compose(
    contract?.support?.email ?? '',
    `${title} [${id}]`,
    [
      [
        `Problem: ${title}`,
        `Started: ${utcText(at)}${until === null ? ', and not resolved' : `, resolved ${utcText(until)}`}`,
        nodes.length > 0 && `Affected: ${nodeList(nodes)} (${plural(nodes.length, 'node')})`,
        labelled({ 'Our reference:': id, cluster, customer: contract?.customer, contract: contract?.reference }),
      ]
        .filter(Boolean)
        .join('\n'),
      section('What we saw', first(seen, 'fault')),
      section('Machines', first(machines, 'node', 64)),
      section('Raw lines', raw),
      section('What we have tried', first(notes, 'note', 20)),
      section('Earlier tickets on these serials', first(before, 'ticket')),
      section('Evidence that we hold', first(evidenceLines(captures), 'file')),
      `${request}, and reply with your ticket number. This is our notice of the outage.\n${PERMISSION.ask}`,
      author,
    ],
    simulated,
  )
}
