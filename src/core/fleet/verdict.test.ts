import { describe, expect, test } from 'vitest'
import { h100s, judge, NOW, readGpus, readLog, setHost, soundNode, soundPeers } from '../../../rig/observed.ts'
import { samplePci, xidMessage } from '../../../rig/samples.ts'
import { noFacts } from '../health/facts.ts'
import { partsOf } from '../health/finding.ts'
import { changesOf, isObserved } from './changes.ts'
import { clusterSettings } from './cluster.ts'
import { groupNodes } from './groups.ts'
import { capacityOf } from './layout.ts'
import { judgePath } from './path.ts'
import { noSilences } from './silences.ts'

function down(node, failure = {}) {
  const base = {
    kind: 'timeout',
    jump: null,
    pathWorks: false,
    summary: 'No answer',
    action: 'Wait.',
    evidence: '',
    retrying: true,
  }
  return Object.assign(node, {
    contact: { status: 'down', failure: { ...base, ...failure } },
    contactSince: NOW - 1000,
    settled: false,
  })
}

describe('unknown is never healthy', () => {
  test('an old reading is not served as current', () => {
    const view = judge(soundNode(), { now: NOW + 16_000 })
    expect(view).toMatchObject({ state: 'unknown', readAt: NOW })
    expect(view.gpus[0]).toMatchObject({ state: 'unknown', present: false, temperatureC: null })
  })

  test('a node that answers while its GPUs do not is unknown, but a slow nvidia-smi is not late', () => {
    const now = NOW + 30_000
    const node = setHost(soundNode(), { readAt: now })
    expect(judge(node, { now }).state).toBe('unknown')
    node.facts.gpu.tookMs = 12_000
    expect(judge(node, { now }).state).toBe('healthy')
  })

  test('a node with a warning and unread GPUs is not counted as usable', () => {
    const now = NOW + 30_000
    const view = judge(setHost(soundNode(), { readAt: now, load: 900 }), { now })
    expect(view.state).toBe('warning')
    const settings = clusterSettings.parse({ name: 'x', hosts: 'a,b' })
    expect(capacityOf([view, judge(soundNode()), judge(soundNode('login1', []))], settings)).toEqual({
      usable: 1,
      paid: 2,
    })
  })

  test('neither that node nor a blocked one counts as observed, and its faults do not end', () => {
    const now = NOW + 30_000
    const observed = setHost(soundNode(), { readAt: now, load: 900 })
    const view = judge(observed, { now })
    const open = [
      { clusterId: 'c', node: 'gpu-01', bootId: 'b007-0001', check: 'ecc', device: '', severity: 'critical' },
    ]
    const { events } = changesOf('c', { view, observed }, { state: 'critical', open }, now)
    expect(events.map(({ body }) => body.type)).not.toContain('observation.closed')
    const rejected = judge(down(soundNode(), { kind: 'login', pathWorks: true, retrying: false }))
    expect([view, rejected, judge(soundNode())].map(isObserved)).toEqual([false, false, true])
  })

  test('GPUs on the bus with no tool to read them', () => {
    const node = soundNode('gpu-01', [])
    node.facts.tools.accelerators = 8
    expect(judge(node, { peers: soundPeers(2) }).state).toBe('unknown')
  })

  test('a first round that has not ended', () => {
    expect(judge({ ...soundNode(), settled: false })).toMatchObject({ state: 'unknown', starting: true })
  })

  test('a fault is not forgotten when contact is lost', () => {
    const node = soundNode('gpu-01', h100s({ 1: { eccUncorrected: 2 } }))
    const previous = judge(node)
    node.contact = { status: 'connecting' }
    expect(judge(node, { previous })).toMatchObject({
      state: 'unknown',
      lastKnown: 'GPU 1 has uncorrectable memory errors',
    })
  })
})

describe('a mute', () => {
  const muting = (until) => {
    const silences = noSilences()
    silences.mutes.set(`thermal:${samplePci(6)}`, {
      reason: 'fan ordered',
      until,
      author: 'ada',
      severity: 'warning',
      parts: [samplePci(6)],
    })
    return { silences }
  }
  const hot = () => soundNode('gpu-01', h100s({ 6: { temperatureC: 90 } }))

  test('keeps the finding in view and out of the state, until it ends', () => {
    expect(judge(hot(), muting(NOW + 1))).toMatchObject({
      state: 'healthy',
      findings: [{ muted: { reason: 'fan ordered' } }],
    })
    expect(judge(hot(), muting(NOW)).state).toBe('warning')
  })

  test('does not cover another GPU, or a worse form of the same finding', () => {
    expect(judge(readGpus(hot(), h100s({ 5: { temperatureC: 90 } })), muting(NOW + 1)).state).toBe('warning')
    expect(judge(readGpus(hot(), h100s({ 6: { throttles: ['hw-thermal'] } })), muting(NOW + 1)).state).toBe('critical')
  })
})

test('a mute does not reach to a second missing GPU, or to another Xid', () => {
  const mutingAll = (node) => {
    const silences = noSilences()
    for (const finding of judge(node).findings) {
      silences.mutes.set(finding.key, {
        reason: 'known',
        until: NOW + 1,
        author: 'ada',
        severity: 'critical',
        parts: partsOf(finding),
      })
    }
    expect(judge(node, { silences }).state).toBe('healthy')
    return { silences }
  }
  const short = readGpus(soundNode(), h100s().slice(0, 7))
  const mutedShort = mutingAll(short)
  expect(judge(readGpus(short, h100s().slice(0, 2)), mutedShort).state).toBe('critical')
  const logged = readLog(soundNode(), [xidMessage(1, 48)])
  const mutedXid = mutingAll(logged)
  expect(judge(readLog(logged, [xidMessage(1, 48)], 6000), mutedXid).state).toBe('healthy')
  expect(judge(readLog(logged, [xidMessage(1, 95)], 7000), mutedXid).state).toBe('critical')
})

describe('a rack, or the VPN', () => {
  const states = (nodes) => nodes.map((node) => judge(node, { peers: nodes.filter((other) => other !== node) }).state)

  test('some silent nodes among others that answer are unreachable', () => {
    const nodes = [down(soundNode('gpu-01')), down(soundNode('gpu-02')), ...soundPeers(2)]
    expect(states(nodes)).toEqual(['unreachable', 'unreachable', 'healthy', 'healthy'])
    expect(judgePath(nodes).banner).toBeNull()
  })

  test('when all are silent, there is one banner and no fault', () => {
    const nodes = soundPeers(4, down)
    expect(states(nodes)).toEqual(Array(4).fill('unknown'))
    expect(judgePath(nodes).banner.title).toBe('Cannot see the cluster, cause unknown')
  })

  test('the first to time out is not blamed while the others have not answered since', () => {
    const stale = soundPeers(3, (node) => setHost(node, { readAt: NOW - 14_000 }))
    expect(judge(down(soundNode()), { peers: stale }).state).toBe('unknown')
  })

  test('a lost bastion hides only the nodes behind it', () => {
    const nodes = [
      ...soundPeers(2, (node) => down(node, { jump: 'gate', kind: 'refused', pathWorks: true })),
      soundNode(),
    ]
    expect(states(nodes)).toEqual(['unknown', 'unknown', 'healthy'])
    expect(judgePath(nodes).banner.title).toBe('Cannot see 2 nodes: no connection to gate')
  })

  test('a refusal proves the path, so nodes that all refuse are unreachable', () => {
    expect(states(soundPeers(3, (node) => down(node, { kind: 'refused', pathWorks: true })))).toEqual(
      Array(3).fill('unreachable'),
    )
  })

  test('a node by itself is unreachable only if it never answered, and this computer has a network', () => {
    const neverRead = () => Object.assign(soundNode(), { facts: noFacts() })
    expect(judge(down(neverRead())).state).toBe('unreachable')
    expect(judge(down(neverRead(), { kind: 'no-network' })).state).toBe('unknown')
    expect(judge(down(soundNode())).state).toBe('unknown')
  })

  test('a question left open does not vouch for the path', () => {
    const asking = Object.assign(soundNode(), { contact: { status: 'asking', about: 'host-key' } })
    const nodes = [asking, ...soundPeers(3, down)]
    expect(states(nodes)).toEqual(Array(4).fill('unknown'))
    expect(judgePath(nodes).banner).not.toBeNull()
  })
})

describe('learned groups', () => {
  const summary = (nodes, saved = []) =>
    groupNodes(nodes, saved).map(({ role, members, expected }) => [
      expected.group,
      role,
      expected.gpus,
      members.map(({ name }) => name).join(),
    ])
  const sized = (name, count) => soundNode(name, h100s().slice(0, count))

  test('tell sizes of machine apart, and keep a short node with its like', () => {
    expect(
      summary([sized('n1', 8), sized('n2', 8), sized('n3', 7), sized('n4', 4), sized('n5', 4), sized('n6', 3)]),
    ).toEqual([
      ['8 × H100 80GB HBM3', 'compute', 8, 'n1,n2,n3'],
      ['4 × H100 80GB HBM3', 'compute', 4, 'n4,n5,n6'],
    ])
  })

  test('set CPU-only nodes apart, but not a namesake whose driver shows nothing', () => {
    const dark = sized('n4', 0)
    dark.facts.tools.paths['nvidia-smi'] = '/usr/bin/nvidia-smi'
    expect(summary([sized('n1', 8), sized('n3', 0), dark, sized('login1', 0)])).toEqual([
      ['8 × H100 80GB HBM3', 'compute', 8, 'n1,n4'],
      ['no GPUs', 'other', null, 'n3'],
      ['login', 'login', null, 'login1'],
    ])
  })

  test('take two half boards among many namesakes for faults, and go by whole words in names', () => {
    const nodes = [
      sized('castor-1', 4),
      sized('castor-2', 4),
      ...Array.from({ length: 10 }, (_, at) => sized(`castor-${at + 3}`, 8)),
    ]
    expect(summary(nodes).map(([, role, gpus]) => [role, gpus])).toEqual([['compute', 8]])
  })

  test('leave out the nodes of a saved group', () => {
    const saved = [{ name: 'lab', hosts: 'n2', role: 'other', gpus: 2, ports: null, mounts: null }]
    expect(summary([sized('n1', 8), sized('n2', 8)], saved)).toEqual([
      ['lab', 'other', 2, 'n2'],
      ['8 × H100 80GB HBM3', 'compute', 8, 'n1'],
    ])
  })
})

test.each([
  [{ hosts: 'n[1-5000]' }, /at most 4096/],
  [{ hosts: 'n[1-' }, /\[/],
  [{ spares: 'n9' }, /n9 is not in/],
  [
    {
      switches: [
        { name: 'a', hosts: 'n[1-2]' },
        { name: 'b', hosts: 'n2' },
      ],
    },
    /n2 is already in a/,
  ],
  [{ thresholds: { diskWarningPct: 99 } }, /above its critical/],
  [{ thresholds: { gpuHangS: 0 } }, /from 2 to 600/],
])('settings with %o are refused with the cause', (changes, message) => {
  expect(clusterSettings.safeParse({ name: 'x', hosts: 'n[1-4]', ...changes }).error.issues[0].message).toMatch(message)
})
