import { expect, test } from 'vitest'
import { sysfsPorts } from '../../../../rig/samples.ts'
import { readSysfsPorts } from './sysfs-ports.ts'

test('reads ports and the counters that have a number', () => {
  const more =
    'mlx5_0/ports/1/hw_counters/out_of_buffer:6\nmlx5_0/ports/1/counters/port_xmit_wait:N/A (no PMA)\ngrep: x/ports/1/rate: Invalid argument'
  const [up, down, ...rest] = readSysfsPorts(sysfsPorts([{ counters: { link_downed: 2 } }, { up: false }]) + more)
  expect(up).toEqual({
    device: 'mlx5_0',
    port: 1,
    active: true,
    state: 'ACTIVE',
    physicalState: 'LinkUp',
    rateGbps: 400,
    linkLayer: 'InfiniBand',
    firmware: '28.1.2000',
    counters: { link_downed: 2, out_of_buffer: 6 },
  })
  expect(down).toMatchObject({ active: false, state: 'DOWN', physicalState: 'Polling' })
  expect(rest).toEqual([])
})

test('leaves out virtual functions', () => {
  expect(readSysfsPorts(`${sysfsPorts()}mlx5_0/device/physfn/vendor:0x15b3`)).toMatchObject([{ device: 'mlx5_1' }])
})

test('judges EFA, and only EFA, by its network interface', () => {
  const text = `${sysfsPorts([{ linkLayer: 'Unspecified' }, {}])}mlx5_0/device/net/ens5/operstate:down\nmlx5_1/device/net/ib1/operstate:down`
  expect(readSysfsPorts(text.replaceAll('mlx5_0', 'rdmap16s0'))).toMatchObject([
    { device: 'mlx5_1', active: true },
    { device: 'rdmap16s0', active: false },
  ])
})
