import { pciAddress } from '../pci.ts'
import type { KernelMessage } from '../readings.ts'

type Groups = Record<string, string | undefined>

type Rule = {
  /** Literal text, of which each line that matters has one. Nodes filter on these; a rule with none is for saved logs. */
  fragments: string[]
  pattern: RegExp
  read: (groups: Groups) => KernelMessage
}

const PCI = String.raw`(?<pci>(?:[\da-fA-F]{4,8}:)?[\da-fA-F]{2}:[\da-fA-F]{2}(?:\.[0-7])?)`

/** A pattern in which `<pci>` stands for a PCI address. */
export const withPci = (pattern: RegExp): RegExp => new RegExp(pattern.source.replace('<pci>', PCI))

const slot = (pci = '') => pciAddress(pci) ?? pci

const mlx5 = (fragment: string, problem: Extract<KernelMessage, { kind: 'mlx5' }>['problem']): Rule => ({
  fragments: [fragment],
  pattern: withPci(new RegExp(`mlx5_core <pci>.{0,120}${fragment}`)),
  read: ({ pci }) => ({ kind: 'mlx5', pci: slot(pci), problem }),
})

const disk = (fragments: string[], pattern: RegExp): Rule => ({
  fragments,
  pattern,
  read: ({ device = '' }) => ({ kind: 'disk-error', device }),
})

/** Messages that one line tells in full. The first rule that matches wins. */
export const RULES: Rule[] = [
  {
    fragments: ['Xid '],
    pattern: withPci(
      /\bXid \((?:PCI:)?<pci>[^)]{0,40}\): (?<code>\d+),? *(?:pid=[^,]*(?:, *|$))?(?:name=(?<name>[^,]*),? *)?(?<text>.*)/,
    ),
    read: ({ pci, code, name, text = '' }) => {
      const process = name && !name.includes('<unknown>') ? name : null
      return { kind: 'xid', code: Number(code), pci: slot(pci), process, text }
    },
  },
  {
    fragments: ['Xid '],
    pattern: withPci(/\bSXid \((?:PCI:)?<pci>\): (?<code>\d+)(?:, (?<word>Fatal|Non-?[fF]atal))?/),
    read: ({ pci, code, word }) => ({
      kind: 'sxid',
      code: Number(code),
      pci: slot(pci),
      fatal: word ? word === 'Fatal' : null,
    }),
  },
  {
    fragments: ['fallen off the bus'],
    pattern: withPci(/(?:GPU (?:at )?(?:PCI:)?<pci>.{0,120}|NVRM: (?:system has )?|GPU has )fallen off the bus/),
    read: ({ pci }) => ({ kind: 'off-bus', pci: pciAddress(pci ?? null) }),
  },
  {
    fragments: ['NVRM: GPU at '],
    pattern: withPci(/NVRM: GPU at (?:PCI:)?<pci>: (?<uuid>GPU-[\w-]+)/),
    read: ({ pci, uuid }) => ({ kind: 'gpu-identity', pci: slot(pci), uuid: uuid ?? null, serial: null }),
  },
  {
    fragments: ['GPU serial number is'],
    pattern: withPci(/NVRM: GPU <pci>: GPU serial number is (?<serial>\d{5,})/),
    read: ({ pci, serial }) => ({ kind: 'gpu-identity', pci: slot(pci), uuid: null, serial: serial ?? null }),
  },
  { fragments: ['NVRM: API mismatch'], pattern: /NVRM: API mismatch/, read: () => ({ kind: 'driver-mismatch' }) },
  {
    // Corrected errors can come by the thousand, so nodes do not send them.
    fragments: ['severity=Uncorrect'],
    pattern: withPci(/<pci>: (?:AER: )?PCIe Bus Error: severity=(?:Correct|Uncorrect\w+ \((?<word>Fatal|Non-Fatal)\))/),
    read: ({ pci, word }) => {
      const severity = word === 'Fatal' ? 'fatal' : word ? 'non-fatal' : 'corrected'
      return { kind: 'aer', pci: slot(pci), severity }
    },
  },
  {
    fragments: ['ut of memory'],
    pattern: /(?:(?<cgroup>cgroup o)|O)ut of memory(?: \(\w+\))?: Kill(?:ed)? process \d+ \((?<name>.{0,64}?)\)(?: |$)/,
    read: ({ name = '', cgroup }) => ({ kind: 'oom', process: name, cgroup: cgroup !== undefined }),
  },
  {
    fragments: ['oom-kill:'],
    pattern: /oom-kill:constraint=(?<constraint>\w+).{0,1000},task=(?<name>.{0,64}),pid=/,
    read: ({ name = '', constraint }) => ({ kind: 'oom', process: name, cgroup: constraint === 'CONSTRAINT_MEMCG' }),
  },
  {
    fragments: ['nfs: server '],
    pattern: /nfs: server (?<server>\S+) (?<word>not responding|OK)/,
    read: ({ server = '', word }) => ({ kind: 'nfs', server, responding: word === 'OK' }),
  },
  {
    // The device's name is the target in both lines: "restored to" may give only a network address.
    fragments: [' was lost', 'Connection restored to'],
    pattern:
      /Lustre(?:Error)?: (?:\S+ )?(?<target>\S{1,100}?)(?:-(?:osc|mdc)-\w+)?: Connection (?:(?<restored>restored to)|to .{1,200} was lost)/,
    read: ({ target = '', restored }) => ({ kind: 'lustre-connection', target, connected: restored !== undefined }),
  },
  { fragments: [], pattern: /LustreError: /, read: () => ({ kind: 'lustre-error' }) },
  mlx5('Detected insufficient power', 'insufficient-power'),
  mlx5('Cable unplugged', 'cable-unplugged'),
  mlx5('High Temperature', 'hot-optic'),
  // Empty floppy, optical and loop devices fail reads at every boot, and an unsupported discard is no fault.
  disk(
    [' error, dev '],
    /(?:I\/O|critical (?:medium|target)|timeout|device offline) error, dev (?!fd\d|sr\d|loop\d)(?<device>[\w-]+)/,
  ),
  disk(['O error on dev'], /Buffer I\/O error on dev(?:ice)? (?!fd\d|sr\d|loop\d)(?<device>[\w-]+)/),
  disk(['EXT4-fs error', 'BTRFS error'], /(?:EXT4-fs|BTRFS) error \(device (?!loop\d)(?<device>[\w-]+)/),
  disk(
    ['Remounting filesystem read-only', 'Corruption ', 'metadata I', 'Filesystem has been shut down'],
    /(?:EXT4-fs|XFS) \((?<device>[\w-]+)\): (?:Remounting filesystem read-only|Corruption |metadata I\/O error|Filesystem has been shut down)/,
  ),
  disk(
    ['controller is down', 'Device not ready; aborting', 'after probe failure', 'after reset failure'],
    /nvme (?<device>nvme\d+): (?:controller is down|Device not ready; aborting|(?:Removing|Disabling device) after (?:probe|reset) failure)/,
  ),
  disk(['Disk failure on'], /md\/raid\S{0,40} Disk failure on (?<device>[\w-]+)/),
  {
    fragments: ['soft lockup', 'hard LOCKUP', 'blocked for more than'],
    pattern: /BUG: soft lockup|detected hard LOCKUP|INFO: task .{1,60} blocked for more than/,
    read: () => ({ kind: 'lockup' }),
  },
  { fragments: [], pattern: /nvidia-peermem .{0,80}ERROR/, read: () => ({ kind: 'peermem' }) },
  {
    fragments: [],
    pattern: /(?<![^\s;>\]])(?<name>[^\s;>[\]]{1,64})\[\d+\]: segfault at (?:.{1,100}? in (?<library>[^\s[]+))?/,
    read: ({ name = '', library }) => ({ kind: 'segfault', process: name, library: library ?? null }),
  },
]
