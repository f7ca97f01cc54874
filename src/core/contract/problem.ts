import type { Path } from './shape.ts'

/** The path is empty where the fault lies in the YAML itself. */
export type ContractProblem = { line: number; path: Path; cause: string }

export const shown = (value: unknown): string => {
  const text = String(value)
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`
}

/** Items are counted from 1, as a person would count them. */
export const keyText = (path: Path): string =>
  path.map((step, at) => (typeof step === 'number' ? `[${step + 1}]` : `${at ? '.' : ''}${step.slice(0, 60)}`)).join('')

export const problemText = ({ line, path, cause }: ContractProblem): string =>
  `${[`Line ${line}`, keyText(path)].filter(Boolean).join(', ')}: ${cause}`
