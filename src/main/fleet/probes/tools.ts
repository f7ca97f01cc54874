import { hasGpuTool } from '../../../core/health/facts.ts'
import { readTools, TOOL_NAMES } from '../../../core/health/readers/tools.ts'
import { HANG_S, onceAMinute, type Probe } from './probe.ts'

/** Where vendors put their tools, which a login that runs no profile leaves out of the PATH. */
const VENDOR_PATH = '/opt/rocm/bin:/usr/local/nvidia/bin:/home/kubernetes/bin/nvidia/bin'

const SCRIPT = [
  `(PATH="$LOGIN_PATH:$PATH:${VENDOR_PATH}"; for tool in ${TOOL_NAMES.join(' ')}; do command -v $tool; done)`,
  // PCI classes: 3D controller (NVIDIA's data-centre GPUs) and processing accelerator (AMD's).
  "grep -l -E '^0x(0302|1200)' /sys/bus/pci/devices/*/class",
  'ls -d /proc/driver/nvidia-nvswitch/devices/* /sys/module/amdgpu',
  'echo cores:$(getconf _NPROCESSORS_ONLN)',
].join('; ')

export const tools: Probe = ({ facts }) => {
  const due = onceAMinute()
  return () =>
    due()
      ? [
          {
            lock: 'tools',
            kind: 'other',
            subject: "the folders on the login's PATH",
            hangS: HANG_S,
            async run(call) {
              facts.tools = readTools((await call(`{ ${SCRIPT}; } 2>/dev/null`)).output)
              facts.unchecked.delete('gpu-tool')
              if (hasGpuTool(facts)) return
              facts.gpu = undefined
              facts.nvlink = undefined
              if (facts.tools.accelerators === 0) return
              const fix = 'Install the GPU driver, or add its tools to the PATH of non-interactive logins.'
              facts.unchecked.set('gpu-tool', `Neither nvidia-smi nor rocm-smi was found. ${fix}`)
            },
          },
        ]
      : []
}
