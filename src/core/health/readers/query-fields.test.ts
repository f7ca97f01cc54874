import { expect, test } from 'vitest'
import { readQueryFields } from './query-fields.ts'

test('lists fields and aliases, but not quotes in the descriptions', () => {
  const help = '"uuid" or "gpu_uuid"\r\nAn id.\r\n\r\n"fabric.cliqueId"\r\n"Default" is one of its values.\r\n'
  expect([...readQueryFields(help)]).toEqual(['uuid', 'gpu_uuid', 'fabric.cliqueId'])
})
