import { notePorts, PORT_COUNTERS } from '../../../core/health/checks/port-errors.ts'
import { readSysfsPorts } from '../../../core/health/readers/sysfs-ports.ts'
import { HANG_S, type Probe } from './probe.ts'

// Each counter read is a command to the adapter's firmware, so only those that are judged are read.
const FILES = [
  ...['state', 'phys_state', 'rate', 'link_layer'].map((file) => `*/ports/*/${file}`),
  ...PORT_COUNTERS.map((counter) => `*/ports/*/*counters/${counter}`),
  '*/device/physfn/vendor',
  '*/device/net/*/operstate',
]

const SCRIPT = `{ cd /sys/class/infiniband && grep '' ${FILES.join(' ')}; } 2>/dev/null`

export const ports: Probe =
  ({ facts }) =>
  () => [
    {
      lock: 'ports',
      kind: 'other',
      subject: 'the RDMA ports',
      hangS: HANG_S,
      async run(call) {
        const list = readSysfsPorts((await call(SCRIPT)).output)
        facts.ports = { list, readAt: Date.now() }
        notePorts(facts, list, facts.ports.readAt)
      },
    },
  ]
