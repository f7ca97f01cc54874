import { expect, test } from 'vitest'
import { InputError } from '../input-error.ts'
import { expandHosts } from './expand.ts'

test.each([
  ['gpu-[01-02,04],login1', 'gpu-01 gpu-02 gpu-04 login1'],
  ['listserv01,listserv3', 'listserv3 listserv01'],
  ['node123[1-2]&node1232', 'node1232'],
  [' a b\r\nc,\n\td ! b\n', 'a c d'],
  ['n1[9,10]', 'n19 n110'],
  ['ubuntu@10.0.0.[1-2] 2001:db8::1', '2001:db8::1 ubuntu@10.0.0.1 ubuntu@10.0.0.2'],
])('expands %j', (list, names) => {
  expect(expandHosts(list)).toEqual(names.split(' '))
})

test.each([
  [' \n', /is empty/],
  ['n[1-2]!n[1-4]', /leaves no host/],
  ['a,n[1-4', /"\[" at character 4 .* no closing bracket/],
  ['n1-4]', /"]" at character 5 .* no opening bracket/],
  ['n[1-[2-3]]', /character 5 .* inside the bracket opened at character 2/],
  ['n[]', /empty range .* "n\[]"/],
  ['n[1,,2]', /empty range/],
  ['a,n[9-1]', /"9-1" in "n\[9-1]" at character 3 is reversed/],
  ['n[01-100]', /mismatched padding/],
  ['n0[8-10]', /mismatched padding: 08 and 010/],
  ['n[1-9/0]', /step of 0/],
  ['n[a-c]', /"a-c" .* is not like/],
  ['n[1-2][3-4]', /two brackets in one number/],
  ['[::1]', /IPv6 address with no brackets/],
  ['gpu [1-4]', /cut off from its name/],
  ['a,,b', /character 3 .* no host before/],
  ['a!', /no host after/],
  ['@compute', /node group/],
  ['-oProxyCommand', /starts with "-"/],
  ['me@-x', /starts with "-"/],
  ['a;reboot', /character ";"/],
  ['gpu*', /character "\*"/],
  ['gpu\u201301', /U\+2013/],
  ['a\u001bb', /U\+001B/],
  ['x'.repeat(256), /longer than 255/],
  ['n[1-99999999999]', /over 100,000 names/],
  ['a[1-1000]b[1-1000]', /over 100,000 names/],
  ['a[1-400]b[1-400]', /over 100,000 names/],
  ['a[1-60000],b[1-60000]', /up to "b\[1-60000]" .* over 100,000 names/],
  ['n[1-100000] '.repeat(11), /over 100,000 names/],
])('refuses malformed list %#', (list, message) => {
  expect(() => expandHosts(list)).toThrow(InputError)
  expect(() => expandHosts(list)).toThrow(message)
})

test('takes exactly 100,000 names, and counts a repeated one once', () => {
  expect(expandHosts('n[1-100000,5-9],n7')).toHaveLength(100_000)
})
