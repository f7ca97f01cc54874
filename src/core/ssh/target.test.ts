import { expect, test } from 'vitest'
import { isSafeName, lastJump } from './target.ts'

test.each([
  ['bastion', { host: 'bastion', user: null, port: null, through: null }],
  ['a,b:2,ada@corp@c:2222', { host: 'c', user: 'ada@corp', port: 2222, through: 'a,b:2' }],
  ['[::1]:22', { host: '::1', user: null, port: 22, through: null }],
  ['ssh://ada%40corp@gate:33/', { host: 'gate', user: 'ada@corp', port: 33, through: null }],
  ['a,', null],
  ['a:b', null],
])('the last hop of %s', (list, target) => {
  expect(lastJump(list)).toEqual(target)
})

test('names that a shell or ssh would act on are not safe', () => {
  expect(['gpu-1', 'ada@10.0.0.7', 'fe80::1%en0', 'a_b.c'].filter(isSafeName)).toHaveLength(4)
  expect(['', '-v', 'a@-v', 'a b', 'a;b', '$(a)', '`a`', 'a\nb', 'gpu-*'].filter(isSafeName)).toEqual([])
})
