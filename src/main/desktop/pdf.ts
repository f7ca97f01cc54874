import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { BrowserWindow } from 'electron'
import { micromark } from 'micromark'
import { gfmTable, gfmTableHtml } from 'micromark-extension-gfm-table'

const STYLE = `
  body { font: 10.5pt/1.45 sans-serif; color: #111 }
  h1 { font-size: 17pt } h2 { font-size: 12.5pt; margin-top: 1.6em; break-after: avoid }
  table { border-collapse: collapse; width: 100%; font-size: 9pt }
  th, td { border-bottom: 0.5pt solid #bbb; padding: 3pt 6pt 3pt 0; vertical-align: top }
  th:not([align]) { text-align: left } tr { break-inside: avoid }
  pre, code { font-size: 8.5pt; white-space: pre-wrap; overflow-wrap: anywhere }`

export async function markdownToPdf(markdown: string): Promise<Uint8Array> {
  const body = micromark(markdown, { extensions: [gfmTable()], htmlExtensions: [gfmTableHtml()] })
  const policy = `<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">`
  const folder = await mkdtemp(join(tmpdir(), 'warroom-pdf-'))
  const page = new BrowserWindow({ show: false, webPreferences: { sandbox: true, javascript: false } })
  try {
    const file = join(folder, 'page.html')
    await writeFile(
      file,
      `<!doctype html><meta charset="utf-8">${policy}<title>Warroom</title><style>${STYLE}</style>${body}`,
    )
    await page.loadFile(file)
    return await page.webContents.printToPDF({
      pageSize: 'A4',
      margins: { top: 0.8, bottom: 0.8, left: 0.8, right: 0.8 },
    })
  } finally {
    page.destroy()
    await rm(folder, { recursive: true, force: true })
  }
}
