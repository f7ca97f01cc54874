import { TriangleAlert } from 'lucide-react'
import type { Ref } from 'react'
import type { ContractProblem } from '../../../core/contract/problem.ts'

const LINE_PX = 18

export function selectLine(textarea: HTMLTextAreaElement, line: number): void {
  const lines = textarea.value.split('\n')
  const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0)
  textarea.focus({ preventScroll: true })
  textarea.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0))
  textarea.closest('.contract-pane')?.scrollTo({ top: (line - 6) * LINE_PX, left: 0 })
}

type Props = {
  ref: Ref<HTMLTextAreaElement>
  text: string
  problems: ContractProblem[]
  onChange: (text: string) => void
}

/** The text area grows with its text and never scrolls, so the numbers beside it need no keeping in step. */
export function YamlEditor({ ref, text, problems, onChange }: Props) {
  const numbers = text.split('\n').map((_, at) => at + 1)
  return (
    <div className="contract-lines mono">
      <pre aria-hidden>{numbers.join('\n')}</pre>
      {[...new Set(problems.map(({ line }) => line))].map((line) => (
        <div key={line} className="contract-wrong-line" style={{ translate: `0 ${(line - 1) * LINE_PX}px` }}>
          <TriangleAlert size={12} aria-hidden />
        </div>
      ))}
      <textarea
        ref={ref}
        aria-label="Contract as YAML"
        aria-invalid={problems.length > 0}
        aria-describedby={problems.length > 0 ? 'contract-problems' : undefined}
        wrap="off"
        spellCheck={false}
        value={text}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  )
}
