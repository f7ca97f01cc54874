import { expect, test } from 'vitest'
import { mailto } from './mail.ts'
import { zoneTime } from './words.ts'

test('no text can add a header or a recipient', () => {
  const { link } = mailto({
    to: 'Dana <dana@example.com>?bcc=x',
    subject: 'a\r\nBcc: b&cc=c',
    body: '1 + 1\n#2 \ud800',
  })
  expect(link).toBe('mailto:dana@example.com?subject=a%20Bcc%3A%20b%26cc%3Dc&body=1%20%2B%201%0D%0A%232%20%EF%BF%BD')
})

test('a long text is left out whole, never cut', () => {
  const { link, whole } = mailto({ to: '', subject: '節'.repeat(900), body: 'x'.repeat(2000) })
  expect(whole).toBe(false)
  expect(link).toContain('clipboard')
  expect(link.length).toBeLessThan(2000)
})

test.each([
  ['America/New_York', 'Mon 09:00 EST'],
  ['Europe/Berlin', 'Mon 15:00 CET'],
  ['Asia/Shanghai', 'Mon 22:00 GMT+8'],
])("names the provider's time in %s", (zone, text) => {
  const at = Date.parse('2026-12-14T14:00Z')
  expect(zoneTime(at, zone, at)).toBe(text)
})
