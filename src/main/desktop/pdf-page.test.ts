import { expect, it } from 'vitest'
import { table } from '../../core/handover/markdown.ts'
import { pdfPage } from './pdf-page.ts'

it("keeps a name in a table's first column on one line, and lets a sentence wrap", () => {
  const rows = [
    ['Node', 'Cause'],
    ['gpu-006', 'Xid 79'],
    ['A first cell that is far too long to be the name of a node', 'Xid 48'],
  ]
  expect(pdfPage(table(rows)).match(/<td class="name">.*/g)).toEqual(['<td class="name">gpu-006</td>'])
})
