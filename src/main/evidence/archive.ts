import { strToU8, zipSync } from 'fflate/browser'
import { type Capture, outcomeText } from '../../core/evidence/capture.ts'
import { pathMaker, safeName } from '../../core/evidence/paths.ts'
import type { Incident } from '../../core/incidents/incident.ts'
import { InputError } from '../../core/input-error.ts'
import { utcText } from '../../core/time.ts'
import type { Books } from '../store/books.ts'
import { hashOf, readKept } from './vault.ts'

const MAX_BYTES = 2 ** 30

export const itemKey = (capture: Capture, name: string): string => `${capture.id}/${name}`

const ABSENT = {
  missing: 'the file is not on the computer that made this archive',
  altered: 'the file no longer matches its hash',
}

/** One folder with the chosen files, a list of every item, and SHA256SUMS. */
export function evidenceArchive(books: Books, incident: Incident, list: Capture[], keys: Set<string>) {
  const chosen = list.flatMap((capture) => capture.items.filter(({ name }) => keys.has(itemKey(capture, name))))
  if (chosen.reduce((sum, { file }) => sum + (file?.size ?? 0), 0) > MAX_BYTES) {
    throw new InputError('An archive holds at most 1 GiB. Leave some files out.')
  }
  const pathOf = pathMaker()
  const files = new Map<string, Uint8Array>()
  const lines = [
    ...(books.simulated ? ['SIMULATED: this is from the practice cluster, and not from real hardware.', ''] : []),
    `Evidence for ${incident.id}: ${incident.title}`,
    'Check the files with: sha256sum -c SHA256SUMS',
  ]
  for (const capture of list) {
    lines.push('', `${capture.node}, captured at ${utcText(capture.at)} by ${capture.author}`)
    for (const item of capture.items) {
      const { name, file, command, detail } = item
      if (file && !keys.has(itemKey(capture, name))) {
        lines.push(`  ${name}: not included`)
        continue
      }
      const content = file && readKept(books.evidenceFolder, file.sha256)
      if (typeof content === 'string') {
        lines.push(`  ${name}: not included, because ${ABSENT[content]} (${file?.sha256})`)
        continue
      }
      const path = content ? pathOf(capture, name) : name
      if (content) files.set(path, content)
      const notes = [command && `From: ${command}`, detail].flatMap((note) => (note ? note.split('\n') : []))
      lines.push(`  ${path}: ${outcomeText(item)}`, ...notes.map((note) => `    ${note}`))
    }
    lines.push(...capture.unfinished.map((name) => `  ${name}: not finished`))
  }
  if (files.size === 0) throw new InputError('None of the chosen files is on this computer and matches its hash.')
  files.set('README.txt', strToU8(`${lines.join('\n')}\n`))
  files.set('SHA256SUMS', strToU8([...files].map(([path, content]) => `${hashOf(content)}  ${path}\n`).join('')))
  const folder = `${books.simulated ? 'simulated-' : ''}${safeName(incident.id)}-evidence`
  // The fastest level, because the nodes are not watched while this runs.
  const entries = [...files].map(([path, content]) => [
    `${folder}/${path}`,
    [content, { level: path.endsWith('.gz') ? 0 : 1 }],
  ])
  return { name: `${folder}.zip`, bytes: zipSync(Object.fromEntries(entries)) }
}
