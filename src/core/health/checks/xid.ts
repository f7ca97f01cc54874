import { plural } from '../../words.ts'
import { bySeverity, type Finding } from '../finding.ts'
import { bursts } from '../kernel-events.ts'
import type { KernelEvent } from '../readings.ts'
import { emptySlot, withLoggedIdentity } from '../slots.ts'
import { describeSxid, describeXid } from '../xid-catalogue.ts'
import { type Check, type CheckInput, fromLog, loggedAfter, onGpu } from './check.ts'
import { REMEDY } from './remedies.ts'

type GpuEvent = Extract<KernelEvent, { kind: 'xid' | 'off-bus' }>
type SwitchEvent = Extract<KernelEvent, { kind: 'sxid' }>

const OFF_THE_BUS = 79
/** A dying GPU takes its switch links down some seconds later. */
const FOLLOW_ON_S = 60

function explain(event: GpuEvent) {
  const code = event.kind === 'xid' ? event.code : OFF_THE_BUS
  return { event, code, ...describeXid(code, event.kind === 'xid' ? event.text : '') }
}

type Explained = ReturnType<typeof explain>

/** The cause before its consequences, and a numbered line before an unnumbered one. */
const byImportance = (a: Explained, b: Explained) =>
  bySeverity(a, b) ||
  Number(a.blame === 'follows-other') - Number(b.blame === 'follows-other') ||
  Number(b.code === OFF_THE_BUS) - Number(a.code === OFF_THE_BUS) ||
  Number(b.event.kind === 'xid') - Number(a.event.kind === 'xid')

function gpuFinding(pci: string, own: Explained[], all: Explained[], switches: SwitchEvent[], input: CheckInput) {
  const [main] = own.toSorted(byImportance)
  if (!main) return []
  const same = own.filter(({ code }) => code === main.code).map(({ event }) => event)
  const times = bursts(same).length
  // A faulty job hits whichever GPUs it gets. A job's Xid that keeps to one GPU points at that GPU.
  const keepsToOneGpu =
    main.blame === 'job' &&
    times > 1 &&
    input.slots.length !== 1 &&
    all.every(({ code, event }) => code !== main.code || event.pci === pci)
  const others = [...new Map(own.map(({ code, event }) => [code, event]))].filter(([code]) => code !== main.code)
  const slot = input.slots.find(({ id }) => id === pci) ?? withLoggedIdentity(emptySlot(pci), input.memory)
  const code = main.event.kind === 'xid' ? `Xid ${main.code}` : null
  const log = fromLog(same)
  const following = [...others.map(([, event]) => event), ...switches.filter(({ fatal }) => fatal !== null)]
  return onGpu(slot, {
    check: 'xid',
    severity: keepsToOneGpu && main.severity === 'info' ? 'warning' : main.severity,
    summary: `${main.meaning}${code ? ` (${code})` : ''}${times > 1 ? `, ${plural(times, 'time')}` : ''}`,
    label: code ?? 'Off the bus',
    action: keepsToOneGpu
      ? 'This is usually the fault of the job, but it keeps to one GPU. Run dcgmi diag -r 2 when the node is free.'
      : REMEDY[main.remedy],
    parts: [...new Set(own.filter(({ severity }) => severity === main.severity).map(({ code }) => `Xid ${code}`))],
    occurredAt: log.occurredAt,
    clearMark: fromLog([...own.map(({ event }) => event), ...switches]).clearMark,
    evidence: [log.evidence, fromLog(following).evidence].filter(Boolean).join('\n'),
  })
}

function switchFinding(events: SwitchEvent[]): Finding[] {
  const explained = events.map((event) => ({ code: event.code, ...describeSxid(event.code, event.fatal) }))
  // Continuation lines carry no verdict, so they speak only when no other line does.
  const worded = explained.filter((_, at) => events[at]?.fatal !== null)
  const candidates = worded.length > 0 ? worded : explained
  const main = candidates.find(({ fatal }) => fatal) ?? candidates[0]
  if (!main) return []
  return [
    {
      check: 'sxid',
      device: '',
      severity: main.fatal ? 'critical' : 'info',
      summary: `An NVSwitch reported ${main.fatal ? 'a fatal' : 'a non-fatal'} error: ${main.meaning} (SXid ${main.code})`,
      label: `SXid ${main.code}`,
      action: main.fatal ? REMEDY.reboot : REMEDY.none,
      ...fromLog(events.filter(({ code }) => code === main.code)),
      clearMark: fromLog(events).clearMark,
    },
  ]
}

/** One finding a GPU, however many lines its fault wrote, with the switch errors that followed from it. */
export const xid: Check = {
  run(input) {
    const log = input.memory.boot.kernel
    const all = log
      .filter((event) => event.kind === 'xid' || event.kind === 'off-bus')
      .map(explain)
      .filter(({ code }) => !input.ignoredXids.includes(code))
    const causes = bursts(all.filter(({ severity }) => severity === 'critical').map(({ event }) => event))
      .flatMap((burst) => burst.slice(0, 1))
      .slice(-100)
    const causeOf = ({ clockS }: SwitchEvent) =>
      causes.find((cause) => Math.abs((clockS ?? 0) - (cause.clockS ?? 0)) <= FOLLOW_ON_S)?.pci ?? null
    const switches = Map.groupBy(
      log.filter((event) => event.kind === 'sxid'),
      causeOf,
    )
    const switchEvents = (cause: string | null, mark: number) =>
      (switches.get(cause) ?? []).filter((event) => loggedAfter(mark, event))
    const byGpu = [...Map.groupBy(all, ({ event }) => event.pci ?? 'an unknown address')].flatMap(([pci, own]) => {
      const mark = input.clearedTo('xid', pci)
      const open = own.filter(({ event }) => loggedAfter(mark, event))
      return gpuFinding(pci, open, all, switchEvents(pci, mark), input)
    })
    return [...byGpu, ...switchFinding(switchEvents(null, input.clearedTo('sxid', '')))]
  },
}
