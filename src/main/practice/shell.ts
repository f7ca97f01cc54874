// A simulated machine's shell: just-bash over files in memory, so that nothing run in it touches anything real.
import { setTimeout as sleep } from 'node:timers/promises'
import { Bash, defineCommand, InMemoryFs } from 'just-bash/browser'
import { lspci } from './lspci.ts'
import { type Machine, sysfsOf, uptimeS } from './machine.ts'
import { nvidiaSmi, type Printed, printed } from './nvidia-smi.ts'

/** What `stat -f` tells of each mount: block size, blocks, free, available, inodes, free inodes. */
const SPACE: Record<string, string> = {
  '/': '4096 234881024 171463147 159719096 58720256 57011200',
  '/shared': '1048576 419430400 163577856 163577856 2000000000 1710000000',
}

function fixedFiles(machine: Machine): Record<string, string> {
  return {
    ...sysfsOf(machine),
    '/proc/sys/kernel/random/boot_id': `${machine.bootId}\n`,
    '/var/lib/cloud/data/instance-id': `${machine.instanceId}\n`,
    '/proc/sys/kernel/osrelease': '6.8.0-simulated\n',
    '/proc/loadavg': machine.busy ? '41.20 40.75 40.10 42/3210 88112\n' : '0.20 0.18 0.15 1/2104 88112\n',
    '/proc/meminfo': 'MemTotal:       2113432576 kB\nMemAvailable:   1612400128 kB\n',
    '/proc/vmstat': 'oom_kill 0\n',
    '/proc/self/mountinfo':
      '25 1 259:2 / / rw - ext4 /dev/nvme0n1p2 rw\n61 25 0:52 / /shared rw - nfs4 storage:/shared rw\n',
  }
}

function commandsOf(machine: Machine) {
  const simple = (name: string, answer: (args: string[]) => Printed) =>
    defineCommand(name, async (args) => answer(args))
  const isStuck = (lock = '') => machine.gpuStuckSince !== null && lock.endsWith('-gpu.lock')
  return [
    simple('nvidia-smi', (args) => nvidiaSmi(machine, args)),
    simple('dmesg', () =>
      machine.logRestricted
        ? { stdout: '', stderr: 'dmesg: read kernel buffer failed: Operation not permitted\n', exitCode: 1 }
        : printed(machine.kernelLog),
    ),
    simple('sudo', () => ({ stdout: '', stderr: 'sudo: a password is required\n', exitCode: 1 })),
    simple('lspci', () => lspci(machine)),
    simple('getconf', () => printed(['224'])),
    simple('stat', (args) =>
      args[0] === '-f'
        ? printed(args.slice(3).map((path) => `${SPACE[path]} ${path}`))
        : printed([String(Math.floor((machine.gpuStuckSince ?? Date.now()) / 1000))]),
    ),
    // flock -w SECONDS -E STATUS FILE COMMAND…
    defineCommand('flock', async ([, wait, , busy, lock, command = '', ...args], { exec, cwd }) => {
      if (!isStuck(lock) && exec) return exec(command, { cwd, args })
      await sleep(Number(wait) * 1000)
      return printed([], Number(busy))
    }),
  ]
}

/** just-bash lists a folder by going through every file there is, which made the ports' globs half of a round's cost. */
class MachineFs extends InMemoryFs {
  #sysfs = new Map<string, ReturnType<InMemoryFs['readdirWithFileTypes']>>()

  override readdirWithFileTypes(path: string) {
    if (!path.startsWith('/sys/')) return super.readdirWithFileTypes(path)
    const entries = this.#sysfs.get(path) ?? super.readdirWithFileTypes(path)
    this.#sysfs.set(path, entries)
    return entries
  }
}

/** Returns the function that runs one line. */
export function shellOf(machine: Machine): (line: string) => Promise<Printed> {
  const fs = new MachineFs(fixedFiles(machine))
  const bash = new Bash({ fs, customCommands: commandsOf(machine) })
  return (line) => {
    fs.writeFileSync('/proc/uptime', `${uptimeS(machine).toFixed(2)} 0.00\n`)
    return bash.exec(line)
  }
}
