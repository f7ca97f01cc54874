// What a ticket and an escalation both tell: each boot's faults, and the machines.
import { type Capture, identityOf } from '../evidence/capture.ts'
import { causeOf } from '../fleet/causes.ts'
import type { Inventory } from '../hardware/inventory.ts'
import type { IncidentFault } from '../incidents/events.ts'
import type { Incident } from '../incidents/incident.ts'
import { nodeList } from '../incidents/node-list.ts'
import { utcText } from '../time.ts'
import { abridged, labelled } from './mail.ts'

/** The incident's timeline must include its reboots. */
export type Story = { incident: Incident; captures: Capture[]; inventories: Inventory[] }

/** With more nodes than this, cards that no fault names are given by serial alone. */
const DETAILED_NODES = 3
const MAX_NODES = 64
/** Room for sixteen cards. */
const MAX_NODE_CHARS = 4000

const distinct = (values: (string | null)[]) => [...new Set(values.flatMap((value) => value || []))]

/** Faults that several nodes share are told once, and one that comes back in another boot is told again. */
export function faultsByBoot(faults: IncidentFault[]): { fault: IncidentFault; line: string }[] {
  const byNode = Map.groupBy(faults, ({ node }) => node)
  const bootsOf = (node: string) => distinct(byNode.get(node)?.map(({ bootId }) => bootId) ?? [])
  const placeOf = ({ node, bootId }: IncidentFault) => Math.max(0, bootsOf(node).indexOf(bootId))
  return [...Map.groupBy(faults, (fault) => `${placeOf(fault)} ${fault.summary}`).values()].flatMap((same) =>
    same.slice(0, 1).map((fault) => {
      const nodes = distinct(same.map(({ node }) => node))
      const boot = nodes.length === 1 && bootsOf(fault.node).length > 1 && fault.bootId && `boot id ${fault.bootId}`
      const aside = [placeOf(fault) > 0 && 'after a reboot', boot].filter(Boolean).join(', ')
      return { fault, line: `${utcText(fault.at)}  ${nodeList(nodes)}: ${fault.summary}${aside && ` (${aside})`}` }
    }),
  )
}

/** What is known of a node's boots during the incident, oldest first. */
function sightingsOf(node: string, own: IncidentFault[], { incident, captures, inventories }: Story) {
  return [
    ...own.map(({ at, bootId }) => ({ at, bootId, instanceId: null })),
    ...captures.flatMap((capture) => (capture.node === node ? { ...capture.identity, at: capture.at } : [])),
    ...inventories
      .filter((one) => one.node === node && one.seenAt >= incident.at && one.seenAt <= (incident.until ?? Infinity))
      .map(({ seenAt, bootId, instanceId }) => ({ at: seenAt, bootId, instanceId })),
  ].sort((a, b) => a.at - b.at)
}

function nodeLines(node: string, story: Story): string {
  const { incident, captures } = story
  const own = incident.faults.filter((fault) => fault.node === node)
  const sightings = sightingsOf(node, own, story)
  const boots = distinct(sightings.map(({ bootId }) => bootId))
  const instances = distinct(sightings.map(({ instanceId }) => instanceId))
  const identities = [
    ...Map.groupBy(
      captures.filter((capture) => capture.node === node),
      ({ identity }) => identity.bootId,
    ).values(),
  ].flatMap((ofBoot) => identityOf(ofBoot, node) ?? [])
  const ids = labelled({
    'instance id': instances.at(-1),
    'boot id': boots.at(-1),
    driver: identities.findLast(({ driver }) => driver)?.driver,
    kernel: identities.findLast(({ kernel }) => kernel)?.kernel,
    switch: own[0]?.switch,
  })
  const earlier = labelled({ 'instance id': instances.at(-2), 'boot id': boots.slice(0, -1).slice(-5).join(' then ') })
  const head = [ids ? `${node}: ${ids}` : node, ...(earlier ? [`  Earlier in this incident: ${earlier}`] : [])]

  const named = new Map(own.flatMap(({ gpus }) => gpus).map((gpu) => [gpu.uuid ?? gpu.pciBusId ?? gpu.index, gpu]))
  // A hung nvidia-smi and a silent node name no card, and any of them may be the cause.
  const suspect = own.length === 0 || own.some(({ check }) => ['gpu', 'unreachable'].includes(causeOf(check) ?? ''))
  const held = suspect ? (identities.find(({ gpus }) => gpus.length > 0)?.gpus ?? []) : []
  if (named.size === 0 && incident.nodes.length > DETAILED_NODES) {
    const serials = distinct(held.map(({ serial }) => serial))
    return [...head, ...(serials.length > 0 ? [`  GPU serials: ${serials.join(', ')}`] : [])].join('\n')
  }
  const cards = (named.size > 0 ? [...named.values()] : held).map(({ index, model, serial, uuid, pciBusId }) => {
    const vbios = identities
      .flatMap(({ gpus }) => gpus)
      .find((gpu) => uuid !== null && gpu.uuid === uuid && gpu.vbios)?.vbios
    const about = labelled({ serial: serial ?? 'not read', UUID: uuid, PCI: pciBusId, model, VBIOS: vbios })
    return `  GPU${index === null ? '' : ` ${index}`}: ${about}`
  })
  return [...head, ...cards].join('\n')
}

export const machineLines = (story: Story) =>
  abridged(
    story.incident.nodes.map((node) => nodeLines(node, story)),
    'node',
    MAX_NODES,
    story.incident.nodes.length > DETAILED_NODES ? undefined : MAX_NODE_CHARS,
  )
