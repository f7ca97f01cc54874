// Why a text is not YAML, in plain words.
import { type Document, type ErrorCode, Lexer, Parser } from 'yaml'
import type { ContractProblem } from './problem.ts'

const MAX_DEPTH = 12

/** Stops at the limit, where a whole parse would first run out of stack. */
export function nestingProblem(text: string): ContractProblem | null {
  const parser = new Parser()
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme))
    // The stack also holds the document and the value being read.
    if (parser.stack.length > MAX_DEPTH + 2) {
      const line = text.slice(0, parser.offset).trimEnd().split('\n').length
      return { line, path: [], cause: `This is nested more than ${MAX_DEPTH} levels deep, which no clause is.` }
    }
  }
  return null
}

const NO_COLON = 'This is not "key: value". Check for a missing colon, and for an ordinary space after it.'

const BY_CODE: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'This line is indented with a tab. YAML takes spaces only.',
  MULTIPLE_DOCS: 'A second document starts here. A file holds one contract.',
  BLOCK_AS_IMPLICIT_KEY: 'One key follows another here. Put quotes round text that has ": " in it.',
  MULTILINE_IMPLICIT_KEY: NO_COLON,
  TAG_RESOLVE_FAILED: 'A contract has no tags. Put quotes round text that starts with "!".',
  BAD_SCALAR_START: 'Put quotes round text that starts with a sign such as @ or %.',
}

/** The parser gives one code to several of these. */
const BY_MESSAGE: [RegExp, string][] = [
  [/reserved character `/, 'This starts with a backtick. Remove a Markdown fence, or put quotes round the text.'],
  [/end with a [\]}]/, 'A bracket on this line, or the one before, is not closed.'],
  [/Missing closing/, 'A quotation mark is not closed.'],
  [/same column/, 'This line is not indented like its neighbours.'],
  [/followed by map values/, NO_COLON],
]

/** Only the first, because what follows it is mostly its echo. */
export function syntaxProblem(document: Document, lineAt: (offset: number) => number): ContractProblem | null {
  const errors = [...document.errors, ...document.warnings].sort((a, b) => a.pos[0] - b.pos[0])
  const [error] = errors
  if (!error) return null
  const line = lineAt(error.pos[0])
  // A line indented further than the last is read as more of its value, and either of the two may be the wrong one.
  const runOn = errors.find(({ code, pos }) => code === 'MULTILINE_IMPLICIT_KEY' && pos[0] === error.pos[0])
  if (runOn && error.code === 'BLOCK_AS_IMPLICIT_KEY') {
    const next = lineAt(runOn.pos[1])
    return { line: next, path: [], cause: `This line is indented further than line ${line}. Line the two up.` }
  }
  const known = BY_MESSAGE.find(([pattern]) => pattern.test(error.message))?.[1] ?? BY_CODE[error.code]
  return { line, path: [], cause: known ?? `This is not valid YAML. ${error.message.slice(0, 200)}.` }
}
