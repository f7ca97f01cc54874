import { plural } from '../../words.ts'
import { gpusWereCounted } from '../facts.ts'
import type { Finding } from '../finding.ts'
import { gpuModel } from '../gpu-models.ts'
import { type Slot, withSerial } from '../slots.ts'
import { type Check, type CheckInput, onGpu } from './check.ts'
import { REMEDY } from './remedies.ts'

const BOARD_SIZE = 8

/** How many GPUs there should be. With nothing else to go by, seven modules are a board of eight with one gone. */
export function gpusWanted({ expected, slots }: Pick<CheckInput, 'expected' | 'slots'>): number {
  if (expected.stated.gpus) return expected.gpus ?? 0
  const wanted = Math.max(expected.gpus ?? 0, slots.length)
  const onBoard = slots.some((slot) => gpuModel(slot.model)?.nvlinks)
  return wanted === BOARD_SIZE - 1 && onBoard ? BOARD_SIZE : wanted
}

const lost = (slot: Slot, line: string): Finding =>
  onGpu(slot, {
    check: 'gpu-lost',
    severity: 'critical',
    summary: `is lost to the driver${withSerial(slot)}`,
    label: 'GPU lost',
    action: REMEDY.reboot,
    evidence: line,
  })

export const gpuCount: Check = {
  run(input) {
    const { facts, slots, expected } = input
    const findings = slots.flatMap((slot) => (slot.lost ? [lost(slot, slot.lost.line)] : []))
    // One lost GPU can fail the whole query, which then says nothing of the others.
    const onlyLost = findings.length > 0 && facts.gpu?.gpus.length === 0
    if (!gpusWereCounted(facts) || onlyLost) return findings

    const wanted = gpusWanted(input)
    const listed = slots.filter((slot) => slot.reading || slot.lost).length
    if (listed >= wanted) return findings
    const gone = slots.filter((slot) => !slot.reading && !slot.lost)
    const serials = gone.flatMap((slot) => slot.serial ?? [])
    const named =
      serials.length > 0 && serials.length <= 2
        ? `: serial ${serials.join(' and ')} ${serials.length > 1 ? 'are' : 'is'} missing`
        : ''
    const basis = expected.stated.gpus
      ? `${wanted} are expected`
      : gone.length > 0
        ? `the node had ${slots.length}`
        : wanted === expected.gpus
          ? `the others in "${expected.group}" have ${wanted}`
          : `this model comes in boards of ${BOARD_SIZE}`
    const correction = `If it is meant to have ${listed}, set the number of GPUs that is expected.`
    return [
      ...findings,
      {
        check: 'gpu-missing',
        device: '',
        gpus: [...gone.map((slot) => slot.id), ...unfilledSlots(slots.length, wanted)],
        severity: 'critical',
        summary: `Only ${listed} of ${plural(wanted, 'GPU')}${named}`,
        label: `${listed} of ${wanted}`,
        byPeers: !expected.stated.gpus && gone.length === 0,
        action: expected.stated.gpus ? REMEDY.reboot : `${REMEDY.reboot} ${correction}`,
        evidence: [
          `The driver lists ${plural(listed, 'GPU')}, and ${basis}.`,
          ...gone.map((slot) => `Missing: ${[slot.pciBusId, slot.uuid].filter(Boolean).join(', ')}${withSerial(slot)}`),
        ].join('\n'),
      },
    ]
  },
}

/** Names for the places of GPUs that should be there and were never seen. */
export const unfilledSlots = (known: number, wanted: number): string[] =>
  Array.from({ length: Math.max(0, wanted - known) }, (_, at) => `unseen-${at + 1}`)
