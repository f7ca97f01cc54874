import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { dmesg, xidMessage } from '../../../../rig/samples.ts'
import type { KernelMessage } from '../readings.ts'
import { KERNEL_LINE_PATTERN, readKernelLog } from './kernel-log.ts'

const pci = '0000:1a:00'
const disk = (device: string): KernelMessage => ({ kind: 'disk-error', device })
const aer = (severity: string) =>
  `pcieport ${pci}.0: PCIe Bus Error: severity=${severity}, type=Transaction Layer, (Requester ID)`
const killed = 'Killed process 71 (data loader) total-vm:9kB'
const announced = 'oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),task=data loader,pid=71,uid=1000'

const SENT: [string, ...KernelMessage[]][] = [
  [xidMessage(0, 43), { kind: 'xid', code: 43, pci, process: 'trainer', text: 'Ch 00000010' }],
  [
    `NVRM: Xid (PCI:${pci}): 79, pid='<unknown>', name=<unknown>, GPU has fallen off the bus.`,
    { kind: 'xid', code: 79, pci, process: null, text: 'GPU has fallen off the bus.' },
  ],
  ['NVRM: Xid (000A:1A:00): 48, a, b', { kind: 'xid', code: 48, pci: '000a:1a:00', process: null, text: 'a, b' }],
  [
    `NVRM: Xid (PCI:${pci} GPU-I:03): 94, pid=7, Contained`,
    { kind: 'xid', code: 94, pci, process: null, text: 'Contained' },
  ],
  [`nvidia-nvswitch3: SXid (PCI:${pci}.0): 20034, Fatal, Link 5`, { kind: 'sxid', code: 20034, pci, fatal: true }],
  [`nvidia-nvswitch3: SXid (PCI:${pci}.0): 12028, Non-fatal, Link 5`, { kind: 'sxid', code: 12028, pci, fatal: false }],
  [`nvidia-nvswitch3: SXid (PCI:${pci}.0): 20034, Data {0x1}`, { kind: 'sxid', code: 20034, pci, fatal: null }],
  [`NVRM: GPU ${pci}.0: GPU has fallen off the bus.`, { kind: 'off-bus', pci }],
  [`NVRM: GPU at ${pci}.0 has fallen off the bus.`, { kind: 'off-bus', pci }],
  ['NVRM: fallen off the bus and is not responding to commands.', { kind: 'off-bus', pci: null }],
  [
    `NVRM: The NVIDIA GPU ${pci}.0\nNVRM: (PCI ID: 10de:0001) installed in this system has\nNVRM: fallen off the bus`,
    { kind: 'off-bus', pci },
  ],
  [
    `NVRM: The NVIDIA GPU ${pci}.0\\x0aNVRM: (PCI ID: 10de:0001) installed in this system has\\x0aNVRM: fallen off the bus`,
    { kind: 'off-bus', pci },
  ],
  [
    `NVRM: GPU at PCI:${pci}: GPU-ab-12\nNVRM: GPU Board Serial Number: 1770001`,
    { kind: 'gpu-identity', pci, uuid: 'GPU-ab-12', serial: null },
    { kind: 'gpu-identity', pci, uuid: 'GPU-ab-12', serial: '1770001' },
  ],
  [`NVRM: GPU ${pci}.0: GPU serial number is 1770001.`, { kind: 'gpu-identity', pci, uuid: null, serial: '1770001' }],
  ['NVRM: API mismatch: the client has the version 1, but', { kind: 'driver-mismatch' }],
  [aer('Uncorrected (Fatal)'), { kind: 'aer', pci, severity: 'fatal' }],
  [aer('Uncorrectable (Non-Fatal)'), { kind: 'aer', pci, severity: 'non-fatal' }],
  [`Out of memory: ${killed}`, { kind: 'oom', process: 'data loader', cgroup: false }],
  [announced, { kind: 'oom', process: 'data loader', cgroup: true }],
  [`${announced}\nMemory cgroup out of memory: ${killed}`, { kind: 'oom', process: 'data loader', cgroup: true }],
  ['nfs: server filer not responding, timed out', { kind: 'nfs', server: 'filer', responding: false }],
  ['nfs: server filer OK', { kind: 'nfs', server: 'filer', responding: true }],
  [
    'Lustre: my-fs-OST0003-osc-ff01: Connection to my-fs-OST0003 (at 192.0.2.7@tcp) was lost; in progress',
    { kind: 'lustre-connection', target: 'my-fs-OST0003', connected: false },
  ],
  [
    'Lustre: my-fs-OST0003-osc-ff01: Connection restored to 192.0.2.7@tcp',
    { kind: 'lustre-connection', target: 'my-fs-OST0003', connected: true },
  ],
  [
    'LustreError: 166-1: MGC192.0.2.7@tcp: Connection to MGS (at 192.0.2.7@tcp) was lost',
    { kind: 'lustre-connection', target: 'MGC192.0.2.7@tcp', connected: false },
  ],
  [
    `mlx5_core ${pci}.1: mlx5_pcie_event:1:(pid 5): Detected insufficient power on the PCIe slot (20W).`,
    { kind: 'mlx5', pci, problem: 'insufficient-power' },
  ],
  [
    `mlx5_core ${pci}.1: Port module event: module 3, Cable unplugged`,
    { kind: 'mlx5', pci, problem: 'cable-unplugged' },
  ],
  [
    `mlx5_core ${pci}.1: Port module event[error]: module 3, Cable error, High Temperature`,
    { kind: 'mlx5', pci, problem: 'hot-optic' },
  ],
  ['blk_update_request: I/O error, dev sdb, sector 8', disk('sdb')],
  ['critical medium error, dev nvme2n1, sector 8', disk('nvme2n1')],
  ['Buffer I/O error on dev dm-1, logical block 2', disk('dm-1')],
  ['EXT4-fs error (device md0): ext4_lookup', disk('md0')],
  ['EXT4-fs (md0): Remounting filesystem read-only', disk('md0')],
  ['XFS (sdc): metadata I/O error in "x"', disk('sdc')],
  ['nvme nvme2: controller is down; will reset', disk('nvme2')],
  ['md/raid1:md0: Disk failure on sdb1, disabling device.', disk('sdb1')],
  ['watchdog: BUG: soft lockup - CPU#3 stuck for 30s!', { kind: 'lockup' }],
  ['INFO: task trainer:71 blocked for more than 120 seconds.', { kind: 'lockup' }],
]

const SAVED_ONLY: [string, KernelMessage][] = [
  [aer('Corrected'), { kind: 'aer', pci, severity: 'corrected' }],
  [aer('Correctable'), { kind: 'aer', pci, severity: 'corrected' }],
  ['LustreError: 11-0: fs-OST0003-osc-ff01: operation ost_write failed: rc = -5', { kind: 'lustre-error' }],
  ['nvidia-peermem some_callback:9 ERROR detected invalid context', { kind: 'peermem' }],
  [
    'trainer[71]: segfault at 0 ip 1 sp 2 error 4 in libnccl.so.2[10+20]',
    { kind: 'segfault', process: 'trainer', library: 'libnccl.so.2' },
  ],
  ['trainer[71]: segfault at 0 ip 1 sp 2 error 14', { kind: 'segfault', process: 'trainer', library: null }],
]

test.each([...SENT, ...SAVED_ONLY])('reads %s', (text, ...messages) => {
  expect(readKernelLog(text)).toMatchObject(messages)
  expect(readKernelLog(dmesg(text.split('\n')))).toMatchObject(messages)
})

const at = Date.UTC(2026, 2, 5, 9, 30, 7)

test.each([
  ['[   12.500000] ', 12.5, null, 12.5],
  ['[   12.500000] [ T4410] ', 12.5, null, 12.5],
  ['<4>[   12.500000] ', 12.5, null, 12.5],
  ['[   12.500000] gpu-1 kernel: ', 12.5, null, 12.5],
  ['4,810,12500000,-,caller=T1;', 12.5, null, 12.5],
  ['[Thu Mar  5 09:30:07 2026] ', null, null, at / 1000],
  ['2026-03-05T11:30:07,250000+02:00 ', null, at + 250, at / 1000 + 0.25],
  ['kern  :err   : 2026-03-05T09:30:07,000000+00:00 ', null, at, at / 1000],
  ['2026-03-05T04:30:07-0500 gpu-1 kernel: ', null, at, at / 1000],
  ['2026-03-05T09:30:07.000000Z gpu-1 kernel: [   12.500000] ', 12.5, at, at / 1000],
  ['Mar  5 09:30:07 gpu-1 kernel: ', null, null, Date.UTC(2000, 2, 5, 9, 30, 7) / 1000],
  ['kernel: ', null, null, null],
])('reads the time in %j', (prefix, sinceBootS, at, clockS) => {
  const line = prefix + xidMessage(0, 31)
  expect(readKernelLog(`${line}\r\n`)).toMatchObject([{ line, code: 31, sinceBootS, at, clockS }])
})

test('finds nothing in harmless lines', () => {
  const lines = [
    'NVRM: loading NVIDIA UNIX Kernel Module',
    'nvidia-nvswitch3: open (major=500)',
    'acpi PNP0A08:07: _OSC: platform does not support [AER]',
    `pcieport ${pci}.0: AER: enabled with IRQ 30`,
    `mlx5_core ${pci}.0: Port module event: module 3, Cable plugged`,
    'NMI watchdog: Enabled. Permanently consumes one hw-PMU counter.',
    'I/O error, dev fd0, sector 0',
    'operation not supported error, dev sda, sector 0 op 0x9:(WRITE_ZEROES)',
    'Lustre: Mounted fs-client',
    'r8169 eth0: RTL8168h, XID 541',
  ]
  expect(readKernelLog(dmesg(lines))).toEqual([])
})

test("a node's filter is made of literals, and loses no event that checks need", () => {
  expect(KERNEL_LINE_PATTERN).toMatch(/^[\w ,:;=-]+(\|[\w ,:;=-]+)*$/)
  const filter = (input: string) => execFileSync('awk', [`/${KERNEL_LINE_PATTERN}/`], { input, encoding: 'utf8' })
  const log = dmesg(SENT.flatMap(([text]) => text.split('\n')))
  expect(readKernelLog(filter(log))).toEqual(readKernelLog(log))
  expect(filter(dmesg(SAVED_ONLY.map(([text]) => text)))).toBe('')
})
