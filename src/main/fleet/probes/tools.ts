import { hasGpuTool } from '../../../core/health/facts.ts'
import { readTools, TOOL_NAMES, type Tools } from '../../../core/health/readers/tools.ts'
import { HANG_S, onceAMinute, type Probe, type Task } from './probe.ts'

/** Where vendors put their tools, which a login that runs no profile leaves out of the PATH. */
const VENDOR_PATH = '/opt/rocm/bin:/usr/local/nvidia/bin:/home/kubernetes/bin/nvidia/bin'
const SYSTEM_PATH = `/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:${VENDOR_PATH}`

const toolsOn = (path: string) => `(PATH=${path}; for tool in ${TOOL_NAMES.join(' ')}; do command -v $tool; done)`

const SYSTEM = [
  toolsOn(SYSTEM_PATH),
  // PCI classes: 3D controller (NVIDIA's data-centre GPUs) and processing accelerator (AMD's).
  "grep -l -E '^0x(0302|1200)' /sys/bus/pci/devices/*/class",
  'ls -d /proc/driver/nvidia-nvswitch/devices/* /sys/module/amdgpu',
  'echo cores:$(getconf _NPROCESSORS_ONLN)',
].join('; ')

/** The login's PATH may lead through a dead mount, so it is searched apart, and holds up the first reading briefly. */
const LOGIN_HANG_S = 8

export const tools: Probe = ({ facts }) => {
  const due = onceAMinute()
  let system: Tools | undefined
  let onLoginPath = facts.tools?.paths ?? {}

  function combine(): void {
    if (!system) return
    facts.tools = { ...system, paths: { ...system.paths, ...onLoginPath } }
    facts.unchecked.delete('gpu-tool')
    if (hasGpuTool(facts)) return
    facts.gpu = undefined
    facts.nvlink = undefined
    if (system.accelerators === 0) return
    const fix = 'Install the GPU driver, or add its tools to the PATH of non-interactive logins.'
    facts.unchecked.set('gpu-tool', `Neither nvidia-smi nor rocm-smi was found. ${fix}`)
  }

  const tasks: Task[] = [
    {
      lock: 'tools',
      kind: 'other',
      subject: "the system's list of tools",
      hangS: HANG_S,
      async run(call) {
        system = readTools((await call(`{ ${SYSTEM}; } 2>/dev/null`)).output)
        combine()
      },
    },
    {
      lock: 'login-path',
      kind: 'other',
      subject: "the folders on the login's PATH",
      hangS: LOGIN_HANG_S,
      async run(call) {
        onLoginPath = readTools((await call(toolsOn('"$LOGIN_PATH"'))).output).paths
        combine()
      },
    },
  ]
  return () => (due() ? tasks : [])
}
