import { expect, test } from 'vitest'
import { shortener } from './short-names.ts'

test.each([
  ['gpu-001 gpu-002', '001 002'],
  ['node10 node11', '10 11'],
  ['gpu-1 gpu-10', '1 10'],
  ['gpu-001 login-01', 'gpu-001 login-01'],
  ['prod-alpha prod-amber', 'alpha amber'],
  ['n1.lab.example n2.lab.example', '1 2'],
  ['n1.east n1.west', 'east west'],
  ['10.0.1.5 10.0.2.5', '1.5 2.5'],
  ['节点-01 节点-02', '01 02'],
  ['gpu gpu1', 'gpu gpu1'],
  ['gpu-001', 'gpu-001'],
])('%s are shown as %s', (list, short) => {
  const names = list.split(' ')
  expect(names.map(shortener(names)).join(' ')).toBe(short)
})
