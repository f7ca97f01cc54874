import { shellQuote } from '../../../core/shell-quote.ts'
import { type Call, HANG_S, type Probe } from './probe.ts'

const UNCHECKED =
  'The node has NVSwitches, but its GPUs report no fabric state, and systemd knows no running nvidia-fabricmanager. If it runs in a container, watch it there.'

// GPUs before the H100 report no fabric state, and any GPU goes on reporting its old one after the service dies.
export const fabricManager: Probe = ({ facts }) => {
  async function run(call: Call): Promise<void> {
    const systemctl = facts.tools?.paths.systemctl
    const show = 'show -p LoadState -p ActiveState -p SubState nvidia-fabricmanager'
    const output = systemctl ? (await call(`${shellQuote(systemctl)} ${show}`)).output : ''
    const state = /^SubState=auto-restart$/m.test(output) ? 'failed' : /^ActiveState=(\w+)$/m.exec(output)?.[1]
    // With no such unit, it may run in a container or on the provider's host.
    facts.fabricManager = /^LoadState=(loaded|masked)$/m.test(output) ? state : undefined
    const blind = !facts.fabricManager && facts.gpu?.gpus.every((gpu) => gpu.fabricState === null)
    if (blind) facts.unchecked.set('fabric', UNCHECKED)
    else facts.unchecked.delete('fabric')
  }
  const subject = "the fabric manager's state"
  return () =>
    facts.tools?.hasNvswitch ? [{ lock: 'fabric-manager', kind: 'other', subject, hangS: HANG_S, run }] : []
}
