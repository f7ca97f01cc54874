// The peer: what a team does without Warroom, which is to run nvidia-smi over the cluster with ClusterShell.
import { execFile } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { startSshLab } from '../rig/sshd.ts'
import { cpuMs } from './processes.ts'

/** One sweep of servers of its own, with the key exchange that Warroom uses. `command` stands for nvidia-smi. */
export async function clushSweep(names: string[], command: string): Promise<{ seconds: number; nodeCpuMs: number }> {
  const lab = await startSshLab({ names })
  try {
    const servers = names.map((name) => lab.server(name).pid)
    const before = cpuMs(servers)
    const start = performance.now()
    const options = `-F ${lab.configFile} -o KexAlgorithms=curve25519-sha256`
    await promisify(execFile)('clush', ['-S', '-n', '-w', names.join(), '-o', options, command])
    const seconds = (performance.now() - start) / 1000
    // sshd counts a connection's time once it has reaped the process.
    await sleep(1000)
    return { seconds, nodeCpuMs: (cpuMs(servers) - before) / names.length }
  } finally {
    await lab.close()
  }
}
