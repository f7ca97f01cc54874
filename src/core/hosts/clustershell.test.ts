import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { expandHosts } from './expand.ts'
import { foldHosts } from './fold.ts'

const ASK = `
import json, sys
from ClusterShell.NodeSet import NodeSet
print(json.dumps([{"hosts": list(s), "folded": str(s)} for s in map(NodeSet, json.load(sys.stdin))]))`

/** One call for all the lists, on the Python that `nodeset` itself runs on. */
function askClusterShell(lists: string[]): { hosts: string[]; folded: string }[] {
  const nodeset = execFileSync('which', ['nodeset'], { encoding: 'utf8' }).trim()
  const [python = '', ...flags] = /^#!\s*(.*)/.exec(readFileSync(nodeset, 'utf8'))?.[1]?.split(' ') ?? []
  const input = JSON.stringify(lists)
  return JSON.parse(execFileSync(python, [...flags, '-c', ASK], { input, encoding: 'utf8', maxBuffer: 2 ** 26 }))
}

function expectAgreement(lists: string[]) {
  for (const [i, { hosts, folded }] of askClusterShell(lists).entries()) {
    const list = lists[i] ?? ''
    if (hosts.length === 0) expect(() => expandHosts(list), list).toThrow('leaves no host')
    else expect(expandHosts(list), list).toEqual(hosts)
    expect(foldHosts(hosts.toReversed()), list).toBe(folded)
  }
}

test('agrees with ClusterShell on chosen lists', () => {
  expectAgreement([
    'gpu-[001-016,018],login1',
    'n[1-9/2],n[010-020/5]',
    'n[1-4]c[01-09]',
    'n[1-4]c[01-09]!n2c05',
    'node123[1-2]&node1232',
    'node0[1-9],node[1-3]0,n1[8-10],m1[8-12/2]',
    'listserv01,listserv3',
    'n[8-12],n[08-12],n[098-101],n[98-102],n0,n00',
    'sh-[2,11,13,30]-4',
    'b,a,B,a1,a-1,a.1,a1b,a_1,1a',
    'n[1-5]^n[4-8]!n1&n[2-7]',
    '10.0.[0-1].[1-3],root@n[1-2].example.com,fe80::[1-2]%eth0',
    'n[ 1 - 3 , 7 ] , m1',
    'n[99999999999999999998-100000000000000000001]',
  ])
})

const range = fc
  .tuple(fc.constantFrom(0, 1, 2, 7, 9, 98), fc.nat(4), fc.constantFrom(0, 0, 0, 3), fc.constantFrom('', '', '/2'))
  .map(([first, more, width, step]) => {
    const pad = (number: number) => String(number).padStart(width, '0')
    return more === 0 ? pad(first) : `${pad(first)}-${pad(first + more)}${step}`
  })
const bracket = fc.array(range, { minLength: 1, maxLength: 2 }).map((ranges) => `[${ranges.join()}]`)
const term = fc
  .tuple(fc.constantFrom('n', 'n', 'gpu-'), fc.array(bracket, { maxLength: 2 }), fc.constantFrom('', '', '.ib'))
  .map(([prefix, brackets, suffix]) => prefix + brackets.join('c') + suffix)

test('agrees with ClusterShell on generated lists', () => {
  const step = fc.tuple(fc.constantFrom(',', ',', ',', '!', '&', '^'), term)
  const list = fc.tuple(term, fc.array(step, { maxLength: 4 })).map(([first, rest]) => first + rest.flat().join(''))
  expectAgreement(fc.sample(list, { seed: 1, numRuns: 400 }))
})

test('folds ragged grids as ClusterShell does', () => {
  const number = fc.constantFrom('1', '2', '3', '10', '02')
  const grid = fc.integer({ min: 2, max: 4 }).chain((axes) => {
    const name = fc.array(number, { minLength: axes, maxLength: axes }).map((numbers) => `r${numbers.join('n')}`)
    return fc.array(name, { minLength: 1, maxLength: 80, size: 'max' })
  })
  expectAgreement(fc.sample(grid, { seed: 2, numRuns: 200 }).map((names) => names.join()))
})
