// Small, made-up outputs of each tool that the readers know. Each builder's defaults describe a healthy node.

const hex = (value: number, width: number) => value.toString(16).padStart(width, '0')
const text = (lines: string[]) => `${lines.join('\n')}\n`

export const sampleUuid = (index: number) => `GPU-5eed${hex(index, 4)}-1111-2222-3333-444455556666`
export const sampleSerial = (index: number) => String(1_770_000_000_100 + index)
/** As the kernel writes it: `0000:1a:00` for GPU 0. */
export const samplePci = (index: number) => `0000:${hex(0x1a + 0x10 * index, 2)}:00`
/** As nvidia-smi writes it. */
export const sampleBusId = (index: number) => `0000${samplePci(index).toUpperCase()}.0`

const healthyGpu = (index: number) => ({
  index: String(index),
  name: 'NVIDIA H100 80GB HBM3',
  uuid: sampleUuid(index),
  serial: sampleSerial(index),
  'pci.bus_id': sampleBusId(index),
  driver_version: '570.10.02',
  vbios_version: '96.00.11.00.07',
  persistence_mode: 'Enabled',
  'mig.mode.current': 'Disabled',
  'fan.speed': 'N/A',
  'memory.total': '81559 MiB',
  'memory.used': '4 MiB',
  'utilization.gpu': '0 %',
  'temperature.gpu': String(34 + index),
  'temperature.memory': '40',
  'power.draw': '71.25 W',
  'clocks_throttle_reasons.active': '0x0000000000000001',
  'ecc.mode.current': 'Enabled',
  'ecc.errors.corrected.volatile.total': '0',
  'ecc.errors.uncorrected.volatile.total': '0',
  'ecc.errors.uncorrected.aggregate.sram': '0',
  'ecc.errors.uncorrected.aggregate.sram.thresholdExceeded': 'No',
  'remapped_rows.pending': 'No',
  'remapped_rows.failure': 'No',
  'remapped_rows.uncorrectable': '0',
  'pcie.link.width.current': '16',
  'pcie.link.width.max': '16',
  'fabric.state': 'Completed',
  'fabric.status': 'Success',
  gpu_recovery_action: 'None',
})

/** A GPU's values as text, by `--query-gpu` name. */
export type SampleGpu = ReturnType<typeof healthyGpu>

/** `sampleGpus(8, { 3: { 'temperature.gpu': '91' } })` is a node whose GPU 3 is hot. */
export function sampleGpus(count = 2, changes: Record<number, Partial<SampleGpu>> = {}): SampleGpu[] {
  return Array.from({ length: count }, (_, index) => ({ ...healthyGpu(index), ...changes[index] }))
}

export function nvidiaCsv(gpus = sampleGpus()): string {
  const header = Object.entries(healthyGpu(0)).map(
    ([name, value]) => name + (/ (MiB|%|W)$/.exec(value)?.[0].replace(/ (.*)/, ' [$1]') ?? ''),
  )
  return text([header, ...gpus.map(Object.values)].map((row) => row.join(', ')))
}

const title = (gpu: SampleGpu) => `GPU ${gpu.index}: ${gpu.name} (UUID: ${gpu.uuid})`

export const nvidiaList = (gpus = sampleGpus()) => text(gpus.map(title))

export const lostGpuLine = (index: number) =>
  `Unable to determine the device handle for GPU${samplePci(index).toUpperCase()}.0: Unknown Error`

type Entry = [tag: string, label: string, value: string | Entry[]]

function logEntries(gpu: SampleGpu): Entry[] {
  const reason = (name: string, label: string, bit: number): Entry => {
    const active = Number(gpu['clocks_throttle_reasons.active']) & bit
    return [`clocks_event_reason_${name}`, label, active ? 'Active' : 'Not Active']
  }
  const widths: Entry[] = [
    ['max_link_width', 'Max', `${gpu['pcie.link.width.max']}x`],
    ['current_link_width', 'Current', `${gpu['pcie.link.width.current']}x`],
  ]
  const volatile: Entry[] = [
    ['dram_correctable', 'DRAM Correctable', gpu['ecc.errors.corrected.volatile.total']],
    ['dram_uncorrectable', 'DRAM Uncorrectable', gpu['ecc.errors.uncorrected.volatile.total']],
  ]
  const aggregate: Entry[] = [
    ['sram_uncorrectable_parity', 'SRAM Uncorrectable Parity', '0'],
    ['sram_uncorrectable_secded', 'SRAM Uncorrectable SEC-DED', gpu['ecc.errors.uncorrected.aggregate.sram']],
    [
      'sram_threshold_exceeded',
      'SRAM Threshold Exceeded',
      gpu['ecc.errors.uncorrected.aggregate.sram.thresholdExceeded'],
    ],
  ]
  return [
    ['product_name', 'Product Name', gpu.name],
    ['persistence_mode', 'Persistence Mode', gpu.persistence_mode],
    ['mig_mode', 'MIG Mode', [['current_mig', 'Current', gpu['mig.mode.current']]]],
    ['serial', 'Serial Number', gpu.serial],
    ['uuid', 'GPU UUID', gpu.uuid],
    ['vbios_version', 'VBIOS Version', gpu.vbios_version],
    ['gpu_recovery_action', 'GPU Recovery Action', gpu.gpu_recovery_action],
    [
      'pci',
      'PCI',
      [
        ['pci_bus_id', 'Bus Id', gpu['pci.bus_id']],
        ['pci_gpu_link_info', 'GPU Link Info', [['link_widths', 'Link Width', widths]]],
      ],
    ],
    ['fan_speed', 'Fan Speed', gpu['fan.speed']],
    [
      'clocks_event_reasons',
      'Clocks Event Reasons',
      [
        reason('hw_slowdown', 'HW Slowdown', 0x8),
        reason('hw_thermal_slowdown', 'HW Thermal Slowdown', 0x40),
        reason('hw_power_brake_slowdown', 'HW Power Brake Slowdown', 0x80),
        reason('sw_thermal_slowdown', 'SW Thermal Slowdown', 0x20),
      ],
    ],
    [
      'fb_memory_usage',
      'FB Memory Usage',
      [
        ['total', 'Total', gpu['memory.total']],
        ['used', 'Used', gpu['memory.used']],
      ],
    ],
    ['utilization', 'Utilization', [['gpu_util', 'Gpu', gpu['utilization.gpu']]]],
    ['ecc_mode', 'ECC Mode', [['current_ecc', 'Current', gpu['ecc.mode.current']]]],
    [
      'ecc_errors',
      'ECC Errors',
      [
        ['volatile', 'Volatile', volatile],
        ['aggregate', 'Aggregate', aggregate],
      ],
    ],
    [
      'remapped_rows',
      'Remapped Rows',
      [
        ['remapped_row_unc', 'Uncorrectable Error', gpu['remapped_rows.uncorrectable']],
        ['remapped_row_pending', 'Pending', gpu['remapped_rows.pending']],
        ['remapped_row_failure', 'Remapping Failure Occurred', gpu['remapped_rows.failure']],
      ],
    ],
    [
      'temperature',
      'Temperature',
      [
        ['gpu_temp', 'GPU Current Temp', `${gpu['temperature.gpu']} C`],
        ['memory_temp', 'Memory Current Temp', `${gpu['temperature.memory']} C`],
      ],
    ],
    ['gpu_power_readings', 'GPU Power Readings', [['average_power_draw', 'Average Power Draw', gpu['power.draw']]]],
    [
      'fabric',
      'Fabric',
      [
        ['state', 'State', gpu['fabric.state']],
        ['status', 'Status', gpu['fabric.status']],
      ],
    ],
  ]
}

/** `nvidia-smi -q -x`, with no processes. */
export function nvidiaXml(gpus = sampleGpus()): string {
  const element = ([tag, , value]: Entry): string =>
    `<${tag}>${typeof value === 'string' ? value : `\n${value.map(element).join('')}`}</${tag}>\n`
  return text([
    '<?xml version="1.0" ?>',
    '<nvidia_smi_log>',
    `<driver_version>${gpus[0]?.driver_version}</driver_version>`,
    `<attached_gpus>${gpus.length}</attached_gpus>`,
    ...gpus.map(
      (gpu) =>
        `<gpu id="${gpu['pci.bus_id']}">\n${logEntries(gpu).map(element).join('')}<processes></processes>\n</gpu>`,
    ),
    '</nvidia_smi_log>',
  ])
}

/** `nvidia-smi -q`, with no processes. */
export function nvidiaQuery(gpus = sampleGpus()): string {
  const lines = (entries: Entry[], indent: string): string[] =>
    entries.flatMap(([, label, value]) =>
      typeof value === 'string'
        ? `${(indent + label).padEnd(42)}: ${value}`
        : [indent + label, ...lines(value, `${indent}    `)],
    )
  return text([
    '==============NVSMI LOG==============',
    `Driver Version : ${gpus[0]?.driver_version}`,
    `Attached GPUs : ${gpus.length}`,
    ...gpus.flatMap((gpu) => [
      `GPU ${gpu['pci.bus_id']}`,
      ...lines([...logEntries(gpu), ['', 'Processes', 'None']], '    '),
    ]),
  ])
}

/** Plain `nvidia-smi`, with one process on each GPU in `busy`. */
export function nvidiaTable(gpus = sampleGpus(), busy: number[] = []): string {
  const border = `+${'-'.repeat(92)}+`
  const wide = (content: string) => `| ${content.padEnd(90)} |`
  const row = (left: string, middle: string, right: string) =>
    `| ${left.padEnd(40)} | ${middle.padStart(22)} | ${right.padStart(22)} |`
  const tight = (value: string) => value.replace(/(\.\d+)? /, '')
  return text([
    border,
    wide(`NVIDIA-SMI ${gpus[0]?.driver_version}    Driver Version: ${gpus[0]?.driver_version}    CUDA Version: 12.8`),
    ...gpus.flatMap((gpu) => [
      border,
      row(
        `  ${gpu.index}  ${gpu.name}   ${gpu.persistence_mode === 'Enabled' ? 'On' : 'Off'}`,
        `${gpu['pci.bus_id']} Off`,
        gpu['ecc.errors.uncorrected.volatile.total'],
      ),
      row(
        `${gpu['fan.speed']}   ${gpu['temperature.gpu']}C   P0   ${tight(gpu['power.draw'])} /  700W`,
        `${tight(gpu['memory.used'])} /  ${tight(gpu['memory.total'])}`,
        `${tight(gpu['utilization.gpu'])}   Default`,
      ),
      row('', '', gpu['mig.mode.current']),
    ]),
    border,
    wide('Processes:'),
    ...busy.map((index) => wide(`   ${index}   N/A  N/A   ${7100 + index}   C   trainer   900MiB`)),
    border,
  ])
}

/** `nvidia-smi nvlink -s` with four links a GPU. `down` lists the inactive links by GPU. */
export function nvlinkStatus(gpus = sampleGpus(), down: Record<number, number[]> = {}): string {
  const link = (index: number, link: number) =>
    `\t Link ${link}: ${down[index]?.includes(link) ? '<inactive>' : '50 GB/s'}`
  return text(gpus.flatMap((gpu, index) => [title(gpu), ...[0, 1, 2, 3].map((number) => link(index, number))]))
}

/** `rocm-smi --json` with the keys of ROCm 6 on an MI300X. */
export function rocmSmi(count = 2, changes: Record<number, Record<string, string>> = {}): string {
  const card = (index: number) => ({
    'Unique ID': `0xa11ce${hex(index, 4)}`,
    'VBIOS version': '113-SAMPLE-001',
    'Temperature (Sensor junction) (C)': '44.0',
    'Temperature (Sensor memory) (C)': '37.0',
    'Current Socket Graphics Package Power (W)': '141.0',
    'GPU use (%)': '3',
    'Serial Number': sampleSerial(index),
    'PCI Bus': `${samplePci(index).toUpperCase()}.0`,
    'VRAM Total Memory (B)': String(196_592 * 2 ** 20),
    'VRAM Total Used Memory (B)': String(280 * 2 ** 20),
    'Card Series': 'AMD Instinct MI300X',
    ...changes[index],
  })
  const cards = Array.from({ length: count }, (_, index) => [`card${index}`, card(index)])
  return text([JSON.stringify({ ...Object.fromEntries(cards), system: { 'Driver version': '6.9.1' } })])
}

/** An Xid message with no prefix. */
export const xidMessage = (gpu: number, code: number, detail = 'Ch 00000010') =>
  `NVRM: Xid (PCI:${samplePci(gpu)}): ${code}, pid=7100, name=trainer, ${detail}`

/** Plain `dmesg`, with the messages one second apart. */
export const dmesg = (messages: string[], fromS = 5000) =>
  text(messages.map((message, i) => `[${(fromS + i).toFixed(6).padStart(12)}] ${message}`))

export type SamplePort = { up?: boolean; rateGbps?: number; linkLayer?: string; counters?: Record<string, number> }

/** `ibstat`, with one adapter for each port, from mlx5_0 on. */
export function ibstat(ports: SamplePort[] = [{}, {}]): string {
  return text(
    ports.flatMap(({ up = true, rateGbps = 400, linkLayer = 'InfiniBand' }, i) => [
      `CA 'mlx5_${i}'`,
      '\tFirmware version: 28.1.2000',
      '\tPort 1:',
      `\t\tState: ${up ? 'Active' : 'Down'}`,
      `\t\tPhysical state: ${up ? 'LinkUp' : 'Polling'}`,
      `\t\tRate: ${rateGbps}`,
      `\t\tLink layer: ${linkLayer}`,
    ]),
  )
}

/** What `grep ''` prints in /sys/class/infiniband for the same ports. */
export function sysfsPorts(ports: SamplePort[] = [{}, {}]): string {
  return text(
    ports.flatMap(({ up = true, rateGbps = 400, linkLayer = 'InfiniBand', counters = {} }, i) => [
      `mlx5_${i}/fw_ver:28.1.2000`,
      ...[
        `state:${up ? '4: ACTIVE' : '1: DOWN'}`,
        `phys_state:${up ? '5: LinkUp' : '2: Polling'}`,
        `rate:${rateGbps} Gb/sec (4X NDR)`,
        `link_layer:${linkLayer}`,
        ...Object.entries(counters).map(([name, count]) => `counters/${name}:${count}`),
      ].map((file) => `mlx5_${i}/ports/1/${file}`),
    ]),
  )
}

/** `lfs df`, with one object target for each percentage. Null is an inactive target. */
export function lfsDf(usedPcts: (number | null)[] = [40, 42], mount = '/lustre'): string {
  const figures = (pct: number) => `100000 ${pct * 1000} ${(100 - pct) * 1000} ${pct}% ${mount}`
  return text([
    'UUID 1K-blocks Used Available Use% Mounted on',
    `pool-MDT0000_UUID ${figures(2)}[MDT:0]`,
    ...usedPcts.map((pct, i) =>
      pct === null ? `OST${hex(i, 4)} : inactive device` : `pool-OST${hex(i, 4)}_UUID ${figures(pct)}[OST:${i}]`,
    ),
    '',
    `filesystem_summary: ${figures(41)}`,
  ])
}
