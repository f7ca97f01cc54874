import { expect, test } from 'vitest'
import { causeOfSocketError, forwardFailure, proxyFailure } from './network-failures.ts'

test.each([
  [['EAI_AGAIN'], 'dns'],
  [['ENOTFOUND'], 'dns'],
  [['ENETUNREACH'], 'no-network'],
  [['EHOSTUNREACH'], 'no-route'],
  [['ETIMEDOUT'], 'timeout'],
  [['ENETUNREACH', 'ECONNREFUSED'], 'refused'],
])('%j is %s', (codes, cause) => {
  expect(causeOfSocketError(codes)).toBe(cause)
})

test.each([
  ['Name or service not known', 'dns'],
  ['Connection timed out', 'timeout'],
  ['No route to host', 'no-route'],
  ['Network is unreachable', 'no-route'],
])('a jump host that says "%s" reports %s over a working path', (reason, kind) => {
  expect(forwardFailure(reason, '')).toMatchObject({ kind, jump: null, pathWorks: true })
})

test("a ProxyCommand's messages tell the node from the bastion", () => {
  expect(proxyFailure('channel 0: open failed: connect failed: Connection refused', '')).toMatchObject({
    kind: 'refused',
    pathWorks: true,
  })
  expect(proxyFailure('ssh: connect to host b port 22: Connection refused', '')).toMatchObject({
    kind: 'proxy-command',
    pathWorks: false,
  })
})
