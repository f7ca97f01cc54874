import { expect, test } from 'vitest'
import { ibstat } from '../../../../rig/samples.ts'
import { readIbstat } from './ports.ts'

test('reads ibstat and its errors', () => {
  const panic = "ibpanic: [9] main: stat of IB device 'mlx5_2' failed"
  expect(readIbstat(ibstat([{}, { up: false, rateGbps: 10 }]) + panic)).toMatchObject({
    ports: [
      {
        device: 'mlx5_0',
        port: 1,
        active: true,
        state: 'Active',
        physicalState: 'LinkUp',
        rateGbps: 400,
        linkLayer: 'InfiniBand',
        firmware: '28.1.2000',
      },
      { device: 'mlx5_1', active: false, state: 'Down', physicalState: 'Polling', rateGbps: 10 },
    ],
    errors: [panic],
  })
})

test('reads ibstatus', () => {
  const text =
    "Infiniband device 'hca' port 2 status:\n\tstate:\t 2: INIT\n\tphys state:\t 5: LinkUp\n\trate:\t 2.5 Gb/sec (1X SDR)\n\tlink_layer:\t InfiniBand"
  expect(readIbstat(text).ports).toMatchObject([
    {
      device: 'hca',
      port: 2,
      active: false,
      state: 'INIT',
      physicalState: 'LinkUp',
      rateGbps: 2.5,
      linkLayer: 'InfiniBand',
    },
  ])
})

test('does not take a port that is cut short for one that is down', () => {
  expect(readIbstat("CA 'hca'\n\tPort 1:")).toEqual({ ports: [], errors: ['The output is cut short in hca.'] })
})
