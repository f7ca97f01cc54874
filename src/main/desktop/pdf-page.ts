// The page that a PDF is printed from.
import { micromark } from 'micromark'
import { gfmTable, gfmTableHtml } from 'micromark-extension-gfm-table'

const STYLE = `
  body { font: 10.5pt/1.45 sans-serif; color: #111 }
  h1 { font-size: 17pt } h2 { font-size: 12.5pt; margin-top: 1.6em; break-after: avoid }
  table { border-collapse: collapse; width: 100%; font-size: 9pt }
  th, td { border-bottom: 0.5pt solid #bbb; padding: 3pt 6pt 3pt 0; vertical-align: top }
  th:not([align]) { text-align: left } tr { break-inside: avoid } .name { white-space: nowrap }
  pre, code { font-size: 8.5pt; white-space: pre-wrap; overflow-wrap: anywhere }`

/** A node's name would break at its hyphen. A longer first cell still wraps, or it would push the rest off the page. */
const SHORT_FIRST_CELL = /(?<=<tr>\s*)<td>(?=[^<]{1,40}<\/td>)/g

export function pdfPage(markdown: string): string {
  const html = micromark(markdown, { extensions: [gfmTable()], htmlExtensions: [gfmTableHtml()] })
  const body = html.replace(SHORT_FIRST_CELL, '<td class="name">')
  const policy = `<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">`
  return `<!doctype html><meta charset="utf-8">${policy}<title>Warroom</title><style>${STYLE}</style>${body}`
}
