// biome-ignore-all lint/suspicious/noTemplateCurlyInString: ssh_config writes variables this way
import { expect, test } from 'vitest'
import { type Local, parseConfig } from './config.ts'

const local: Local = {
  platform: 'linux',
  home: '/home/ada',
  user: 'ada',
  uid: 1000,
  hostname: 'laptop.lan',
  env: {},
  sha1Hex: (text) => `sha1(${text})`,
}
const parse = (lines: string, changes: Partial<Local> = {}) =>
  parseConfig('ops@gpu-1', `user ops\r\nhostname 10.0.0.7\r\nport 2222\r\n${lines}`, { ...local, ...changes })

test('expands what ssh -G leaves, once', () => {
  const config = parse(
    'identityfile ~/%r@%h:%p/%n %k %u %i %L %%h\nidentityfile ${KEYS}/%C\nproxycommand nc %h %p ${X}',
    { env: { KEYS: '/100%h' } },
  )
  expect(config.identityFiles).toEqual([
    '/home/ada/ops@10.0.0.7:2222/gpu-1 gpu-1 ada 1000 laptop %h',
    '/100%h/sha1(laptop.lan10.0.0.72222ops)',
  ])
  expect(config.proxyCommand?.command).toBe('nc 10.0.0.7 2222 ${X}')
})

test.each([
  ['/a/Application Support/hosts ~/b', ['/a/Application Support/hosts', '/home/ada/b']],
  ['C:\\Users\\Ada L\\hosts __PROGRAMDATA__\\ssh\\hosts', ['C:\\Users\\Ada L\\hosts', 'C:\\Data\\ssh\\hosts']],
  ['one two', ['one', 'two']],
  ['none', []],
])('splits the known_hosts files %s', (list, files) => {
  expect(parse(`userknownhostsfile ${list}`, { env: { ProgramData: 'C:\\Data' } }).userKnownHostsFiles).toEqual(files)
})

test.each<[string, Partial<Local>, string | null]>([
  ['', {}, null],
  ['', { env: { SSH_AUTH_SOCK: '/s' } }, '/s'],
  ['', { platform: 'win32' }, '\\\\.\\pipe\\openssh-ssh-agent'],
  ['', { platform: 'win32', env: { SSH_AUTH_SOCK: '\\\\.\\pipe\\other' } }, '\\\\.\\pipe\\other'],
  ['identityagent none', { platform: 'win32', env: { SSH_AUTH_SOCK: '/s' } }, null],
  ['identityagent SSH_AUTH_SOCK', { env: { SSH_AUTH_SOCK: '/s' } }, '/s'],
  ['identityagent $OTHER', { env: { OTHER: '/o' } }, '/o'],
  ['identityagent ~/%h.sock', {}, '/home/ada/10.0.0.7.sock'],
])('finds the agent for "%s" on %j', (line, changes, agent) => {
  expect(parse(line, changes).agent).toBe(agent)
})

test('reads the address family and the timeout', () => {
  expect(parse('addressfamily inet6\nconnecttimeout 3')).toMatchObject({ family: 6, connectTimeoutMs: 3000 })
  expect(parse('addressfamily any\nconnecttimeout none')).toMatchObject({ family: 0, connectTimeoutMs: null })
})
