import { expect, test } from 'vitest'
import { commandLine } from './host-key-failures.ts'

test("quotes a command for the platform's shell", () => {
  const words = ['ssh-keygen', '-f', "/o'neil x", '-R', '[a]:2']
  expect(commandLine(words, 'linux')).toBe("ssh-keygen -f '/o'\\''neil x' -R '[a]:2'")
  expect(commandLine(words, 'win32')).toBe('ssh-keygen -f "/o\'neil x" -R "[a]:2"')
})
