import { versionsOf } from '../health/checks/drift.ts'
import type { NodeFacts } from '../health/facts.ts'
import { bytes, duration, plural } from '../words.ts'
import type { NodeDetail } from './views.ts'

/** A node's last readings in words. What was not read is left out. */
export function factSheet(facts: NodeFacts): NodeDetail['facts'] {
  const { host, tools, ports, nvlink } = facts
  const { driver, vbios, kernel } = versionsOf(facts)
  const up = ports?.list.filter((port) => port.active) ?? []
  const rates = [...new Set(up.flatMap((port) => port.rateGbps ?? []))].join(' and ')
  const links = nvlink?.gpus.reduce((sum, gpu) => sum + gpu.activeGBps.length, 0)
  const rows: [string, string | number | null | undefined][] = [
    ['Driver', driver],
    ['VBIOS', vbios],
    ['Kernel', kernel],
    ['Up for', host?.uptimeS && duration(host.uptimeS * 1000)],
    ['Boot id', host?.bootId],
    ['Load', typeof host?.load === 'number' && tools?.cores ? `${host.load} on ${plural(tools.cores, 'core')}` : null],
    [
      'Memory',
      host?.memoryKiB &&
        host.memoryAvailableKiB &&
        `${bytes(host.memoryAvailableKiB * 1024)} free of ${bytes(host.memoryKiB * 1024)}`,
    ],
    ['NVLinks', links && `${links} up`],
    ['RDMA ports', ports?.list.length && `${up.length} of ${ports.list.length} up${rates && `, ${rates} Gb/s`}`],
    ...[...facts.space].map(([path, space]): [string, string | null] => {
      if ([...facts.stuck.values()].some(({ subject }) => subject === path)) return [path, 'Hung']
      if (typeof space === 'string') return [path, 'Error']
      return [path, space.usedPct === null ? null : `${space.usedPct}% used, ${bytes(space.freeBytes)} free`]
    }),
  ]
  return rows.flatMap(([label, value]) => (typeof value === 'string' ? [{ label, value }] : []))
}
