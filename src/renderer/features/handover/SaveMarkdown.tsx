import { Download } from 'lucide-react'
import { useState } from 'react'
import { CopyButton } from '../../ui/CopyButton.tsx'
import { call } from '../../ui/engine.ts'
import { Problem } from '../../ui/Problem.tsx'
import { useAction } from '../../ui/use-action.ts'

export function SaveMarkdown({ clusterId, name, markdown }: { clusterId: string; name: string; markdown: string }) {
  const { run, error } = useAction()
  const [path, setPath] = useState<string>()
  const save = () => run(async () => setPath((await call('handover.save', { clusterId, name, markdown }))?.path))
  return (
    <>
      <Problem message={error} />
      <p className="note clip" role="status" title={path}>
        {path && !error && `Saved to ${path}`}
      </p>
      <CopyButton text={() => markdown} />
      <button type="button" className="button" onClick={save}>
        <Download size={13} />
        Save as Markdown
      </button>
    </>
  )
}
