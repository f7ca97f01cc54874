import { expect, test } from 'vitest'
import { lfsDf } from '../../../../rig/samples.ts'
import { readLustreDf } from './lustre.ts'

test('reads the targets of several file systems', () => {
  const failing =
    'UUID Inodes IUsed IFree IUse% Mounted on\nb-MDT0000_UUID : Input/output error\nb-OST000a_UUID 9 8 1 89% /b[OST:10] D'
  expect(
    readLustreDf(lfsDf([83, null], '/a') + failing).map(({ mount, name, usedPct }) => [mount, name, usedPct]),
  ).toEqual([
    ['/a', 'MDT0000', 2],
    ['/a', 'OST0000', 83],
    ['/a', 'OST0001', null],
    ['/b', 'MDT0000', null],
    ['/b', 'OST000a', 89],
  ])
})
