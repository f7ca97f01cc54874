import { TriangleAlert } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { useMemo, useRef } from 'react'
import { flushSync } from 'react-dom'
import { edited, hasAliases } from '../../../core/contract/edit.ts'
import { type ContractProblem, problemText } from '../../../core/contract/problem.ts'
import { parseYaml } from '../../../core/contract/yaml-text.ts'
import { ContractForm, SectionLinks } from './form/ContractForm.tsx'
import { showTab, useEditing } from './store.ts'
import { selectLine, YamlEditor } from './YamlEditor.tsx'

type Props = { text: string; problems: ContractProblem[]; onChange: (text: string) => void }

export function Editor({ text, problems, onChange }: Props) {
  const tab = useEditing((store) => store.tab)
  const textarea = useRef<HTMLTextAreaElement>(null)
  const isYaml = text.trim() === '' || problems.every(({ path }) => path.length > 0)
  const document = useMemo(() => {
    const parsed = tab === 'form' && isYaml ? parseYaml(text) : null
    return parsed && !hasAliases(parsed) ? parsed : null
  }, [text, tab, isYaml])

  function goTo(line: number): void {
    flushSync(() => showTab('yaml'))
    if (textarea.current) selectLine(textarea.current, line)
  }

  return (
    <Tabs.Root
      className="contract-editor panel"
      value={tab}
      onValueChange={(to) => showTab(to === 'yaml' ? to : 'form')}
    >
      <div className="contract-tabs row">
        <Tabs.List aria-label="Way of editing">
          <Tabs.Trigger value="form">Form</Tabs.Trigger>
          <Tabs.Trigger value="yaml">YAML</Tabs.Trigger>
        </Tabs.List>
        {document && <SectionLinks />}
      </div>
      <Tabs.Content value="form" className="contract-pane">
        {document ? (
          <ContractForm form={{ document, problems, apply: (edit) => onChange(edited(text, edit)) }} />
        ) : (
          <div className="empty">
            <p>
              {isYaml
                ? 'This contract uses YAML aliases, which the form cannot show.'
                : 'The form cannot show this text until its YAML is mended.'}
            </p>
            <button type="button" className="button" onClick={() => goTo(problems[0]?.line ?? 1)}>
              Edit it as YAML
            </button>
          </div>
        )}
      </Tabs.Content>
      <Tabs.Content value="yaml" className="contract-pane contract-yaml" tabIndex={-1}>
        <YamlEditor ref={textarea} text={text} problems={problems} onChange={onChange} />
      </Tabs.Content>
      {problems.length > 0 && (
        <ul id="contract-problems" className="contract-problems" aria-label="Problems">
          {[...new Map(problems.map((problem) => [problemText(problem), problem.line]))].map(([message, line]) => (
            <li key={message}>
              <button type="button" className="problem" onClick={() => goTo(line)}>
                <TriangleAlert size={12} />
                {message}
              </button>
            </li>
          ))}
        </ul>
      )}
    </Tabs.Root>
  )
}
