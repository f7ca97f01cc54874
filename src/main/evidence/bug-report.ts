import { shellQuote } from '../../core/shell-quote.ts'
import { firstLine } from '../../core/words.ts'
import { sudoersLine } from '../fleet/probes/kernel-log.ts'
import type { Item } from './items.ts'
import { notCaptured } from './outcome.ts'

const TOOL = 'nvidia-bug-report.sh'
const DEADLINE_S = 600
const MAX_BYTES = 128 * 2 ** 20

/**
 * The tool writes into the working folder, so it needs no argument and sudoers no wildcard. Its file is sent as it
 * grows, which keeps the start of a report that hangs. The last `wait` holds the GPU lock until the tool has ended.
 */
const scriptFor = (path: string) =>
  [
    'dir=$(mktemp -d /tmp/warroom-report-XXXXXX) && cd "$dir" || exit 1',
    `trap 'rm -rf "$dir"' EXIT`,
    "trap 'exit 1' HUP PIPE TERM",
    'umask 022',
    `( $(command -v sudo >/dev/null && echo sudo -n) ${shellQuote(path)} >said 2>&1; exit ) & tool=$!`,
    'until ls nvidia-bug-report.log* >/dev/null 2>&1 || ! kill -0 $tool 2>/dev/null; do sleep 0.2; done',
    `if ls nvidia-bug-report.log* >/dev/null 2>&1; then timeout ${DEADLINE_S + 5} tail -c +1 -f --pid=$tool nvidia-bug-report.log*`,
    'else cat said >&2; false; fi',
    'sent=$?',
    'rm -rf "$dir"',
    'wait $tool && exit $sent',
  ].join('; ')

export const bugReport: Item = {
  name: 'nvidia-bug-report.log.gz',
  async take({ run, user }) {
    const lookup = await run({
      command: `command -v ${TOOL}`,
      script: `command -v ${TOOL} || true`,
      lock: 'evidence-tools',
    })
    if (lookup.outcome !== 'complete') return notCaptured(lookup.reason ?? 'no answer', lookup.detail)
    const path = firstLine(lookup.output.toString())
    if (!path.startsWith('/')) {
      const detail = `${TOOL} is not on the PATH. It comes with the utilities of NVIDIA's driver.`
      return { ...notCaptured('not installed', detail), outcome: 'refused' }
    }
    const script = scriptFor(path)
    const taken = await run({ command: TOOL, script, lock: 'gpu', deadlineS: DEADLINE_S, maxBytes: MAX_BYTES })
    if (taken.outcome !== 'refused') return taken
    if (taken.output.length > 0)
      return { ...taken, outcome: 'partial', detail: `${TOOL} failed after it had written this much.` }
    const needsRoot = /sudo|root/.test(taken.detail)
    if (!needsRoot) return taken
    return {
      ...taken,
      reason: 'needs root',
      detail: `${taken.detail}\nAdd this to sudoers: ${sudoersLine(user, path)}`,
    }
  },
}
