import { expect, it } from 'vitest'
import { readOutageCsv } from './outage-csv.ts'
import { readAmount } from './typed.ts'

const HEAD = 'node,start,end,cause\n'
const read = (text, options = {}) => readOutageCsv(text, { timeZone: 'America/New_York', ...options })
const ROW = {
  nodes: ['n1'],
  from: Date.parse('2026-11-13T20:00Z'),
  to: Date.parse('2026-11-13T21:30Z'),
  cause: 'gpu',
  note: '',
}

it.each([
  `${HEAD}n1,2026-11-13T20:00:00Z,2026-11-13 16:30,gpu`,
  '\ufeffsep=;\r\nOutages, November;;;\r\n;;;\r\n Cause ;NODE;End;Start;\r\nGPU;n1;13.11.2026 16:30;13.11.2026 15:00;\r\n;;;\r\n',
  'node\tstart\tend\tcause\rn1\t11/13/2026 3:00 PM\t11/13/2026 4:30:00\u202fpm\tgpu\r',
  `${HEAD}n1,"Nov 13, 2026, 3:00 PM",13-Nov-26 16:30,gpu`,
  `${HEAD}n1,46339.625,2026/11/13 22:30 +01:00,gpu`,
  `${HEAD}n1,1794600000,20261113T213000Z,gpu`,
  'host,Start (UTC),End (UTC),cause\nn1,2026-11-13 20:00,2026-11-13 21:30,gpu',
])('reads %j', (text) => expect(read(text)).toEqual({ rows: [ROW], warnings: [] }))

it('takes the date order from the option or from another row, and never guesses', () => {
  const text = `${HEAD}n1,01/02/2026 10:00Z,01/02/2026 11:00Z,gpu\n`
  expect(() => read(text)).toThrow('Line 2: the start "01/02/2026 10:00Z" is ambiguous')
  expect(read(text, { dateOrder: 'mdy' }).rows[0].from).toBe(Date.parse('2026-01-02T10:00Z'))
  expect(read(`${text}n[2-3],13/02/2026 10:00,13/02/2026 11:00,gpu`).rows).toMatchObject([
    { from: Date.parse('2026-02-01T10:00Z') },
    { nodes: ['n2', 'n3'] },
  ])
})

it('warns of a time that the clocks repeat', () => {
  const { rows, warnings } = read(`${HEAD}n1,2026-11-01 01:30,2026-11-01 03:00,gpu`)
  expect(rows[0].from).toBe(Date.parse('2026-11-01T05:30Z'))
  expect(warnings).toEqual([expect.stringMatching(/^Line 2: .*clocks change/)])
})

it('warns once of a year that could be at either end, unless the order was chosen', () => {
  const text = `${HEAD}n1,2026-11-02,2026-11-03,gpu\nn1,26/11/07 03:00,26/11/07 09:00,gpu`
  expect(read(text).warnings).toEqual([expect.stringMatching(/^Line 3: .*"26\/11\/07 03:00".*either end.*2007-11-26/)])
  expect(read(text, { dateOrder: 'dmy' }).warnings).toEqual([])
  expect(read(`${HEAD}n1,11/13/26 3:00 PM,11/13/26 4:30 PM,gpu`)).toEqual({ rows: [ROW], warnings: [] })
  expect(read(`${HEAD}n1,13.11.26 15:00,13.11.26 16:30,gpu`).rows).toEqual([ROW])
})

it('warns of a row of no length, and of names that differ only in case', () => {
  const { rows, warnings } = read(`${HEAD}"n1, n2",2026-11-02,2026-11-02,gpu\nN1,2026-11-02,2026-11-03,gpu`)
  expect(rows.map(({ nodes }) => nodes)).toEqual([['n1', 'n2'], ['N1']])
  expect(warnings).toEqual([
    expect.stringContaining('Line 2: the end is the same as the start'),
    expect.stringContaining('Line 3: "N1" differs only in letter case from "n1" on line 2'),
  ])
})

it.each([
  [`${HEAD}Node 1,2026-11-07 03:00,2026-11-07 09:00,gpu`, 'Line 2: the node "Node 1" has a space'],
  ['Title\nnode,Start (UTC),End,cause\n', 'Line 2: the start column is marked UTC, and the end column is not'],
  ['node,Start,End UTC,cause\n', 'Line 1: the end column is marked UTC'],
  ['', 'Line 1: the file is empty'],
  ['Title\nnode,start,cause\n', 'Line 2: no column is named end'],
  [`${HEAD}\nn1,2026-11-01,2026-11-02,power`, 'Line 3: the cause "power" is not known'],
  [
    'node,start,end,cause,note\nn1,2026-11-01,2026-11-02,gpu,"two\nlines"\nn1,2026-11-31,2026-12-02,gpu',
    'Line 4: the start "2026-11-31" is not a time',
  ],
  [`${HEAD}n1,2026-11-02,2026-11-01,gpu`, 'Line 2: the end "2026-11-01" is before the start'],
  [`${HEAD}n1,2026-11-02,,gpu`, 'Line 2: the end is missing'],
  [`${HEAD}n[1,3],2026-11-01,2026-11-02,gpu`, 'Line 2: it has more cells'],
  [`${HEAD}"n1,2026-11-01,2026-11-02,gpu`, 'Line 2: a quotation mark is not closed'],
  [`${HEAD}n1,13/11/2026,11/14/2026,gpu`, 'the other way round'],
])('refuses %j', (text, message) => expect(() => read(text)).toThrow(message))

it('refuses a time with no offset where no zone is known', () => {
  expect(() => read(`${HEAD}n1,2026-11-01,2026-11-02,gpu`, { timeZone: null })).toThrow('has no offset')
})

it('reads amounts, and refuses those that could be two', () => {
  expect(['921600', '921,600.50', '0.125'].map(readAmount)).toEqual([921_600, 921_600.5, 0.125])
  for (const typed of ['1.234', '1,234', '12,5', '-1', ''])
    expect(() => readAmount(typed)).toThrow(/ambiguous|not an amount/)
})
