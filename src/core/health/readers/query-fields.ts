import { linesOf } from './lines.ts'

const FIELD_LINE = /^"[\w.]+"(?: or "[\w.]+")*$/

/** Every field name that `nvidia-smi --help-query-gpu` lists, aliases included. */
export function readQueryFields(helpText: string): Set<string> {
  const fieldLines = linesOf(helpText).filter((line) => FIELD_LINE.test(line.trimStart()))
  return new Set(fieldLines.flatMap((line) => line.split('"').filter((_, i) => i % 2 === 1)))
}
