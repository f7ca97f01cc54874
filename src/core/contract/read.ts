import { InputError } from '../input-error.ts'
import { causesOf, plainWords } from './causes.ts'
import { type Contract, contractSchema } from './contract.ts'
import { type ContractProblem, problemText } from './problem.ts'
import type { Path } from './shape.ts'
import { readYaml } from './yaml-text.ts'

export { MAX_CONTRACT_BYTES } from './yaml-text.ts'

const MAX_PROBLEMS = 20
const NO_CONTRACT = 'There is no contract here. One starts with lines such as "provider: Example Cloud".'

/** There is a contract exactly when there is no problem. */
export type ContractCheck = { contract: Contract | null; problems: ContractProblem[] }

function refused(problems: ContractProblem[]): ContractCheck {
  return { contract: null, problems: problems.toSorted((a, b) => a.line - b.line).slice(0, MAX_PROBLEMS) }
}

/** A short form, such as "firstResponse: 15m", is checked as its long form, whose further keys nobody typed. */
function asTyped(value: unknown, [step, ...rest]: Path): Path {
  if (step === undefined || typeof value !== 'object' || value === null) return []
  return [step, ...asTyped(Reflect.get(value, step), rest)]
}

export function checkContract(text: string): ContractCheck {
  const yaml = readYaml(text)
  if ('problems' in yaml) return refused(yaml.problems)
  const { value, lineOf } = yaml
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    return refused([{ line: lineOf([]), path: [], cause: NO_CONTRACT }])
  }
  const result = contractSchema.safeParse(value, { error: plainWords, reportInput: true })
  if (result.success) return { contract: result.data, problems: [] }
  return refused(
    causesOf(result.error.issues).map(({ path, cause }) => ({ path: asTyped(value, path), cause, line: lineOf(path) })),
  )
}

/** The error has a line of text for each problem. */
export function readContract(text: string): Contract {
  const { contract, problems } = checkContract(text)
  if (!contract) throw new InputError(problems.map(problemText).join('\n'))
  return contract
}
