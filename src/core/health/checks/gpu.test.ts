import { describe, expect, test } from 'vitest'
import {
  h100s,
  judge,
  judgeTwice,
  NOW,
  readGpus,
  setHost,
  soundNode,
  soundPeers,
  told,
} from '../../../../rig/observed.ts'
import { lostGpuLine, nvlinkStatus, sampleBusId, sampleGpus, samplePci, sampleSerial } from '../../../../rig/samples.ts'
import { rememberEquipment } from '../memory.ts'
import { readNvidiaCsv } from '../readers/nvidia-csv.ts'
import { readNvlinkStatus } from '../readers/nvlink.ts'
import { noteCounter } from '../rises.ts'

const withGpu = (changes) => soundNode('gpu-01', h100s({ 2: changes }))
const failing = (text, node = soundNode()) => {
  node.facts.gpu = { ...readNvidiaCsv(text), readAt: NOW, tookMs: 1 }
  return node
}

test('a sound node has no finding', () => {
  expect(judgeTwice(soundNode())).toMatchObject({ state: 'healthy', findings: [], unchecked: [] })
})

test.each([
  [{ eccUncorrected: 1 }, 'critical: GPU 2 has uncorrectable memory errors'],
  [{ sramThresholdExceeded: true }, 'critical: GPU 2 has had too many uncorrectable SRAM errors'],
  [{ sramUncorrected: 5 }, 'critical: GPU 2 has had too many uncorrectable SRAM errors'],
  [{ eccCorrected: 20_000_000 }, 'warning: GPU 2 has corrected 20,000,000 memory errors'],
  [{ eccEnabled: false }, 'warning: GPU 2 has ECC off, so memory errors go unseen'],
  [{ remapFailed: true }, 'critical: GPU 2 failed to remap a bad memory row'],
  [{ remappedUncorrectable: 512 }, 'critical: GPU 2 has run out of spare memory rows'],
  [{ remapPending: true }, 'warning: GPU 2 has a bad memory row waiting to be remapped'],
  [{ retiredPages: 63 }, 'critical: GPU 2 has retired too many memory pages'],
  [{ throttles: ['hw-slowdown', 'hw-power-brake'] }, 'critical: GPU 2 is slowed by the power brake'],
  [
    { throttles: ['hw-slowdown', 'hw-thermal'], temperatureC: 92 },
    'critical: GPU 2 is in hardware thermal slowdown at 92 °C',
  ],
  [{ temperatureC: 89 }, 'warning: GPU 2 is hot at 89 °C'],
  [{ memoryTemperatureC: 96 }, 'warning: GPU 2 has its memory at 96 °C'],
  [
    { memoryTotalMiB: 76_800 },
    'warning: GPU 2 has 76,800 MiB of memory, where the H100 80GB HBM3 should have 81,559 MiB',
  ],
  [{ recoveryAction: 'Reset' }, 'critical: GPU 2 needs recovery: the driver asks for "Reset"'],
  [
    { fieldErrors: [{ field: 'power', text: 'GPU requires reset' }] },
    'critical: GPU 2 answers with errors: GPU requires reset',
  ],
])('a hard fault shows at the first look, on its GPU alone: %o', (changes, expected) => {
  const view = judge(withGpu(changes))
  expect(told(view)).toEqual([expected])
  expect(view.findings[0].evidence).toContain(sampleSerial(2))
  expect(view.gpus.filter((gpu) => gpu.state !== 'healthy').map((gpu) => gpu.index)).toEqual([2])
})

describe.each([
  [{ throttles: ['sw-thermal'], temperatureC: 84 }, 'warning: GPU 2 is throttling for heat at 84 °C'],
  [{ throttles: ['hw-slowdown'] }, 'warning: GPU 2 is throttled by a hardware slowdown'],
  [{ pcieWidth: 8 }, 'warning: GPU 2 has a PCIe link of x8, not x16'],
  [{ utilizationPct: 0, processes: 0, memoryUsedMiB: 5120 }, 'warning: GPU 2 holds 5,120 MiB with no process'],
])('a reading that flickers: %o', (changes, expected) => {
  test('counts only when a new reading agrees', () => {
    const node = withGpu(changes)
    expect(told(judge(node))).toEqual([])
    expect(told(judge(node))).toEqual([])
    expect(told(judge(readGpus(node, h100s({ 2: changes }), NOW + 1)))).toEqual([expected])
  })

  test('starts again after a sound reading', () => {
    const node = withGpu(changes)
    judge(node)
    judge(readGpus(node, h100s(), NOW + 1))
    expect(told(judge(readGpus(node, h100s({ 2: changes }), NOW + 2)))).toEqual([])
  })
})

test.each([
  ['an idle link that has narrowed', { pcieWidth: 8, utilizationPct: 0 }],
  ["MIG's own 59 MiB", { mig: true, utilizationPct: null, processes: 0, memoryUsedMiB: 59 }],
  ['a busy GPU whose process a container hides', { processes: 0, memoryUsedMiB: 70_000 }],
  ['a few corrected errors and remapped rows', { eccCorrected: 4000, remappedUncorrectable: 8, sramUncorrected: 4 }],
  ["an older driver's smaller total", { model: 'A100-SXM4-40GB', memoryTotalMiB: 40_536 }],
  ['a vGPU slice', { model: 'GRID A100-SXM4-40GB-4C', memoryTotalMiB: 4096 }],
  ['a temperature at the limit', { temperatureC: 88 }],
  ['persistence mode off', { persistence: false }],
])('no alarm for %s', (_, changes) => {
  expect(judgeTwice(withGpu(changes)).state).toBe('healthy')
})

test('a PCIe card on eight lanes is a warning only where its like have sixteen', () => {
  const t4 = (name, pcieWidth) =>
    soundNode(name, h100s({ 0: { model: 'Tesla T4', memoryTotalMiB: 15_360, pcieWidth } }).slice(0, 1))
  expect(judgeTwice(t4('a', 8), { peers: [t4('b', 8)] }).state).toBe('healthy')
  expect(judgeTwice(t4('a', 8), { peers: [t4('b', 16), t4('c', 16)] }).state).toBe('warning')
  expect(judgeTwice(t4('a', 4)).state).toBe('warning')
})

test("a cluster's own threshold holds", () => {
  const node = withGpu({ temperatureC: 80 })
  expect(judge(node, { settings: { thresholds: { gpuTemperatureC: 79 } } }).state).toBe('warning')
  expect(judge(node).state).toBe('healthy')
})

describe('a GPU that has gone', () => {
  const renumbered = () =>
    h100s()
      .filter((_, at) => at !== 2)
      .map((gpu, index) => ({ ...gpu, index }))

  test('is named by its remembered serial, and keeps its place but not its number', () => {
    const view = judge(readGpus(soundNode(), renumbered()))
    expect(told(view)).toEqual([`critical: Only 7 of 8 GPUs: serial ${sampleSerial(2)} is missing`])
    expect(view.gpus[2]).toMatchObject({
      slot: samplePci(2),
      index: null,
      present: false,
      state: 'critical',
      temperatureC: null,
    })
    expect(view.gpus.filter((gpu) => gpu.present)).toHaveLength(7)
  })

  test('is noticed at first sight, from the group or from the size of the board', () => {
    expect(told(judge(soundNode('gpu-01', h100s().slice(0, 4)), { peers: soundPeers(2) }))).toEqual([
      'critical: Only 4 of 8 GPUs',
    ])
    expect(told(judge(soundNode('gpu-01', renumbered())))).toEqual(['critical: Only 7 of 8 GPUs'])
  })

  test('is no fault once a person has said how many there are', () => {
    const groups = [{ name: 'short', hosts: 'gpu-01', role: 'compute', gpus: 7, ports: null, mounts: null }]
    expect(judge(soundNode('gpu-01', renumbered()), { settings: { groups } }).state).toBe('healthy')
  })

  test('is forgotten when another card takes its slot', () => {
    const view = judge(readGpus(soundNode(), h100s({ 2: { uuid: 'GPU-0123', serial: '99' } })))
    expect(view.state).toBe('healthy')
    expect(view.gpus.map((gpu) => gpu.serial)).not.toContain(sampleSerial(2))
  })

  test('is one finding when the driver still lists it', () => {
    const node = readGpus(soundNode(), h100s().toSpliced(3, 1))
    node.facts.gpu.lost = [{ index: null, pciBusId: sampleBusId(3), line: lostGpuLine(3) }]
    expect(told(judge(node))).toEqual([`critical: GPU 3 is lost to the driver, serial ${sampleSerial(3)}`])
  })

  test('does not make the others count as missing when it fails the whole query', () => {
    expect(judge(failing(lostGpuLine(3))).findings.map(({ check }) => check)).toEqual(['gpu-lost'])
  })
})

describe('the driver', () => {
  const notLoaded = "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."

  test.each([
    ['Failed to initialize NVML: Driver/library version mismatch', 'driver-mismatch'],
    [notLoaded, 'driver'],
    ['Failed to initialize NVML: Unknown Error', 'driver'],
    ['No devices were found', 'gpu-missing'],
  ])('%s is critical, and shows no reading', (text, check) => {
    const view = judge(failing(text))
    expect(view).toMatchObject({ state: 'critical', findings: [{ check }] })
    expect(view.gpus.map((gpu) => gpu.temperatureC)).toEqual(Array(8).fill(null))
  })

  test('that will not let the user read leaves the node unknown', () => {
    expect(judge(failing('Failed to initialize NVML: Insufficient Permissions')).state).toBe('unknown')
  })

  test('may be absent from a login node that has the same image', () => {
    const login = failing(notLoaded, soundNode('login1', []))
    login.facts.tools.paths['nvidia-smi'] = '/usr/bin/nvidia-smi'
    expect(judge(login, { peers: soundPeers(3) })).toMatchObject({ state: 'healthy', role: 'login' })
  })
})

describe('NVLink', () => {
  const withLinks = (down, model = 'NVIDIA H100 80GB HBM3', node = soundNode()) => {
    const gpus = readNvlinkStatus(nvlinkStatus(sampleGpus(8), down)).map((gpu) => ({ ...gpu, model }))
    node.facts.nvlink = { gpus, readAt: NOW }
    rememberEquipment(node.memory.boot, node.facts)
    return node
  }

  test('a link that is down is critical at once', () => {
    expect(told(judge(withLinks({ 7: [0, 1] })))).toEqual([
      expect.stringMatching(/^critical: GPU 7 has 2 of \d+ NVLinks down$/),
    ])
  })

  test('links that train after a boot are no alarm, and no clean bill either', () => {
    expect(judge(setHost(withLinks({ 7: [0, 1] }), { uptimeS: 90 })).state).toBe('unknown')
  })

  test('a card counts only the links that it has had', () => {
    const node = withLinks({ 0: [0, 1] }, 'NVIDIA A100 80GB PCIe')
    expect(judge(node).state).toBe('healthy')
    expect(judge(withLinks({ 0: [0, 1, 2] }, 'NVIDIA A100 80GB PCIe', node)).state).toBe('critical')
  })

  test('MIG and a machine with one GPU have no links', () => {
    const dark = (node) => {
      const [{ uuid, model }] = node.facts.gpu.gpus
      node.facts.nvlink = {
        gpus: [{ index: 0, uuid, model, activeGBps: [], inactive: [], allInactive: true }],
        readAt: NOW,
      }
      return judge(node).state
    }
    expect(dark(soundNode('a', h100s({ 0: { mig: true } })))).toBe('healthy')
    expect(dark(soundNode('a', h100s().slice(0, 1)))).toBe('healthy')
    expect(dark(soundNode())).toBe('critical')
  })

  test('errors count when they rise, however high they stood', () => {
    const node = soundNode()
    const key = `nvlink ${node.facts.gpu.gpus[1].uuid}`
    noteCounter(node.facts.rises, key, 90_000, NOW - 60_000)
    expect(told(judge(node))).toEqual([])
    noteCounter(node.facts.rises, key, 90_500, NOW)
    expect(told(judge(node))).toEqual(['warning: GPU 1 has rising NVLink errors'])
  })
})

describe('the fabric', () => {
  test.each([
    [{ fabricState: 'In Progress', fabricStatus: null }, 'critical'],
    [{ fabricState: 'Completed', fabricStatus: 'Insufficient Resources' }, 'critical'],
    [{ fabricState: 'Completed', fabricStatus: 'Success' }, 'healthy'],
    [{ fabricState: null, fabricStatus: null }, 'healthy'],
  ])('%o is %s', (changes, state) => {
    expect(judge(withGpu(changes)).state).toBe(state)
  })

  test('may still be starting after a boot', () => {
    expect(judge(setHost(withGpu({ fabricState: 'In Progress' }), { uptimeS: 60 })).state).toBe('unknown')
  })

  test('a dead manager is a fault although every GPU looks well', () => {
    const node = soundNode()
    node.facts.fabricManager = 'failed'
    expect(told(judge(node))).toEqual(['critical: The NVLink fabric manager is not running'])
  })
})
