// Views for the window's unit tests.
import type { FindingView, GpuView, NodeView } from '../../../core/fleet/views.ts'

export const aGpu = (change: Partial<GpuView> = {}): GpuView => ({
  slot: '0000:18:00',
  index: 0,
  uuid: null,
  serial: null,
  pciBusId: null,
  model: 'NVIDIA H100 80GB HBM3',
  memoryTotalMiB: 81_559,
  memoryUsedMiB: 0,
  temperatureC: 40,
  utilizationPct: 0,
  powerDrawW: 70,
  state: 'healthy',
  present: true,
  seenAt: 0,
  ...change,
})

export const aFinding = (change: Partial<FindingView> = {}): FindingView => ({
  key: 'xid:',
  check: 'xid',
  device: '',
  severity: 'critical',
  summary: 'GPU 3 fell off the bus (Xid 79)',
  label: 'Xid 79',
  action: 'Drain the node.',
  evidence: 'NVRM: Xid 79',
  since: 0,
  muted: null,
  ...change,
})

export const aNode = (name: string, change: Partial<NodeView> = {}): NodeView => ({
  name,
  state: 'healthy',
  stateSince: 0,
  unknownReason: null,
  starting: false,
  connected: true,
  blocked: false,
  readAt: 0,
  group: 'H100',
  role: 'compute',
  spare: false,
  switch: null,
  gpus: [],
  findings: [],
  lastKnown: null,
  unchecked: [],
  ...change,
})
