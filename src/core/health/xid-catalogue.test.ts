import { expect, test } from 'vitest'
import data from '../../../resources/xid.json' with { type: 'json' }
import { describeSxid, describeXid } from './xid-catalogue.ts'

const change = (from: string, to: string) => `GPU recovery action changed from 0x9 (${from}) to 0x8 (${to})`

test.each([
  [79, '', 'critical', 'reboot', 'hardware'],
  [48, '', 'critical', 'reset', 'hardware'],
  [13, '', 'info', 'restart-job', 'job'],
  [94, '', 'warning', 'restart-job', 'hardware'],
  [45, '', 'info', 'none', 'follows-other'],
  [145, 'RLW Fatal XC1', 'critical', 'reset', 'hardware'],
  [145, 'RLW Nonfatal XC1', 'warning', 'inspect', 'hardware'],
  [145, 'RLW Non-fatal XC1', 'warning', 'inspect', 'hardware'],
  [154, change('None', 'Node Reboot Required'), 'critical', 'reboot', 'follows-other'],
  [154, change('Node Reboot Required', 'GPU Reset Required'), 'critical', 'reset', 'follows-other'],
  [154, change('GPU Reset Required', 'None'), 'info', 'none', 'follows-other'],
  [999, '', 'warning', 'inspect', 'hardware'],
])('judges Xid %i %s', (code, text, severity, remedy, blame) => {
  expect(describeXid(code, text)).toMatchObject({ severity, remedy, blame })
})

test('every code has one general entry, which comes last', () => {
  for (const code of data.xids.flatMap(({ codes }) => codes)) {
    const entries = data.xids.filter(({ codes }) => codes.includes(code))
    expect(
      entries.filter(({ when }) => !when),
      `Xid ${code}`,
    ).toEqual(entries.slice(-1))
  }
})

test("goes by an SXid line's word, except for codes that are always fatal", () => {
  expect(describeSxid(20034, true)).toEqual({ meaning: 'dropped link', fatal: true })
  expect(
    [describeSxid(20034, false), describeSxid(20034, null), describeSxid(23009, null), describeSxid(1, true)].map(
      ({ fatal }) => fatal,
    ),
  ).toEqual([false, false, true, true])
})
