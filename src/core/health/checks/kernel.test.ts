import { describe, expect, test } from 'vitest'
import { judge, NOW, readLog, soundNode, told } from '../../../../rig/observed.ts'
import { dmesg, samplePci, sampleSerial, xidMessage } from '../../../../rig/samples.ts'
import { noSilences } from '../../fleet/silences.ts'
import { thinEvents } from '../kernel-events.ts'
import { readKernelLog } from '../readers/kernel-log.ts'

const logged = (...messages) => readLog(soundNode(), messages)
const offTheBus = xidMessage(3, 79, 'GPU has fallen off the bus.')
const sxid = (code, word) => `nvidia-nvswitch1: SXid (PCI:0000:c5:00.0): ${code}, ${word}, Link 12 went away`

function clearing(view, bootId = 'b007-0001') {
  const silences = noSilences()
  for (const { key, clearMark } of view.findings) silences.clearances.set(key, { bootId, mark: clearMark })
  return { silences }
}

describe('an Xid', () => {
  test('names its GPU, meaning, serial and remedy', () => {
    const [finding] = judge(logged(offTheBus)).findings
    expect(finding).toMatchObject({
      severity: 'critical',
      summary: 'GPU 3 fell off the bus (Xid 79)',
      gpus: [samplePci(3)],
    })
    expect(finding.evidence).toContain(sampleSerial(3))
    expect(finding.action).toMatch(/nvidia-bug-report.*then reboot/)
  })

  test('is one finding with all that follows from it', () => {
    const view = judge(
      logged(
        xidMessage(3, 45),
        offTheBus,
        `NVRM: GPU ${samplePci(3)}.0: GPU has fallen off the bus.`,
        sxid(20034, 'Fatal'),
      ),
    )
    expect(told(view)).toEqual(['critical: GPU 3 fell off the bus (Xid 79)'])
    expect(view.findings[0].evidence).toContain('20034')
  })

  test('is found without its number', () => {
    expect(told(judge(logged(`NVRM: GPU ${samplePci(5)}.0: GPU has fallen off the bus.`)))).toEqual([
      'critical: GPU 5 fell off the bus',
    ])
  })

  test("of the job's making leaves the node healthy, until it keeps to one GPU", () => {
    const node = logged(xidMessage(0, 13), xidMessage(0, 13), xidMessage(0, 43))
    expect(judge(node).state).toBe('healthy')
    expect(judge(readLog(node, [xidMessage(0, 13)], 9000)).state).toBe('warning')
    expect(judge(readLog(node, [xidMessage(4, 13)], 9500)).state).toBe('healthy')
  })

  test("on the cluster's ignore list is not shown", () => {
    expect(told(judge(logged(xidMessage(1, 94)), { settings: { ignoredXids: [94] } }))).toEqual([])
    expect(judge(logged(xidMessage(1, 94))).state).toBe('warning')
  })

  test('stops counting when cleared, with its switch errors, and a repeat counts again', () => {
    const node = logged(offTheBus, sxid(20034, 'Fatal'))
    const cleared = clearing(judge(node))
    expect(judge(node, cleared).findings).toEqual([])
    expect(told(judge(readLog(node, [offTheBus], 7000), cleared))).toEqual([
      'critical: GPU 3 fell off the bus (Xid 79)',
    ])
  })

  test('is not hidden by what was cleared in another boot', () => {
    const node = logged(offTheBus)
    expect(judge(node, clearing(judge(node), 'an-earlier-boot')).state).toBe('critical')
  })

  test('survives a storm of another code, which is thinned', () => {
    const storm = Array.from({ length: 10_000 }, (_, at) => xidMessage(2, 45, `Ch ${at}`))
    const node = soundNode()
    node.memory.boot.kernel = thinEvents(readKernelLog(dmesg(storm.toSpliced(4000, 0, xidMessage(2, 62)))), NOW)
    expect(node.memory.boot.kernel.length).toBeLessThan(30)
    expect(judge(node).findings).toMatchObject([{ label: 'Xid 62', severity: 'critical' }])
  })
})

test('an SXid by itself goes by its own word', () => {
  expect(judge(logged(sxid(20034, 'Fatal'))).findings).toMatchObject([{ check: 'sxid', severity: 'critical' }])
  expect(judge(logged(sxid(12028, 'Non-fatal'))).state).toBe('healthy')
})

test("an OOM kill is a warning, unless it is at a job's own limit, and passes after an hour", () => {
  const kill = 'Killed process 4321 (trainer) total-vm:9000kB, anon-rss:8000kB'
  expect(told(judge(logged(`Out of memory: ${kill}`)))).toEqual([
    'warning: The kernel killed trainer for lack of host memory',
  ])
  expect(judge(logged(`Memory cgroup out of memory: ${kill}`)).state).toBe('healthy')
  const events = readKernelLog(dmesg([`Out of memory: ${kill}`, offTheBus])).map((event) => ({ ...event, at: NOW }))
  expect(thinEvents(events, NOW + 3_500_000).map(({ kind }) => kind)).toEqual(['oom', 'xid'])
  expect(thinEvents(events, NOW + 3_700_000).map(({ kind }) => kind)).toEqual(['xid'])
})

test('an NFS fault lasts until the same server answers', () => {
  const node = logged('nfs: server vault not responding, still trying', 'nfs: server other OK')
  expect(told(judge(node))).toEqual(['warning: NFS server vault is not responding'])
  expect(told(judge(readLog(node, ['nfs: server vault OK'], 6000)))).toEqual([])
})

test("an adapter's complaint is no alarm during the boot, and is one later", () => {
  const line = 'mlx5_core 0000:0c:00.0: Port module event: module 0, Cable unplugged'
  expect(judge(readLog(soundNode(), [line], 20)).state).toBe('healthy')
  expect(judge(readLog(soundNode(), [line], 90_000)).state).toBe('warning')
})

test.each([
  ['Uncorrected (Fatal)', 'critical'],
  ['Uncorrected (Non-Fatal)', 'warning'],
  ['Corrected', 'healthy'],
])('a PCIe error that is %s leaves the node %s', (severity, state) => {
  const line = `pcieport 0000:17:01.0: PCIe Bus Error: severity=${severity}, type=Transaction Layer, (Receiver ID)`
  expect(judge(logged(line)).state).toBe(state)
})
