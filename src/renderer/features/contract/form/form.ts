import { useState } from 'react'
import type { Document } from 'yaml'
import { commentAt, type Edit } from '../../../../core/contract/edit.ts'
import type { ContractProblem } from '../../../../core/contract/problem.ts'
import { type Path, shapesAt } from '../../../../core/contract/shape.ts'

export type Form = { document: Document; problems: ContractProblem[]; apply: (edit: Edit) => void }

/** A terse part leaves out what its first sibling has explained. */
export type PartProps = { form: Form; path: Path; terse?: boolean }

/** The first problem at a place, or up to `depth` steps below it. */
export const problemAt = ({ problems }: Form, place: Path, depth = 0): string | undefined =>
  problems.find(({ path }) => path.length <= place.length + depth && place.every((step, at) => path[at] === step))
    ?.cause

/** The text's own comment is shown too, because that is where a preset says what is unverified. */
export function hintOf({ form, path, terse }: PartProps): string | undefined {
  const comment = commentAt(form.document, path)
  return [!terse && shapesAt(path)[0]?.description, comment && `# ${comment}`].filter(Boolean).join('\n') || undefined
}

/** While a field has the focus it shows what is typed, which may be "99." or "a, " on its way to a value. */
export function useTyping(stored: string, store: (typed: string) => void) {
  const [typed, setTyped] = useState<string | null>(null)
  return {
    value: typed ?? stored,
    onBlur: () => setTyped(null),
    onChange(text: string): void {
      setTyped(text)
      store(text.trim())
    },
  }
}
