import { shellQuote } from '../../../core/shell-quote.ts'
import { HANG_S, type Probe } from './probe.ts'

// GPUs before the H100 report no fabric state, and any GPU goes on reporting its old one after the service dies.
export const fabricManager: Probe =
  ({ facts }) =>
  () => {
    const systemctl = facts.tools?.paths.systemctl
    if (!systemctl || !facts.tools?.hasNvswitch) return []
    return [
      {
        lock: 'fabric-manager',
        kind: 'other',
        subject: "the fabric manager's state",
        hangS: HANG_S,
        async run(call) {
          const { output } = await call(
            `${shellQuote(systemctl)} show -p LoadState -p ActiveState nvidia-fabricmanager`,
          )
          // With no such unit, it may run in a container or on the provider's host.
          facts.fabricManager = /^LoadState=loaded$/m.test(output)
            ? /^ActiveState=(\w+)$/m.exec(output)?.[1]
            : undefined
        },
      },
    ]
  }
