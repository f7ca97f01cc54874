import { X } from 'lucide-react'
import { dismiss, useNotices } from '../ui/notices.ts'
import { Problem } from '../ui/Problem.tsx'

export function ErrorNotices() {
  const messages = useNotices((notices) => notices.messages)
  return (
    <div className="notices">
      {messages.map((message) => (
        <div key={message} className="notice">
          <Problem message={message} />
          <button type="button" className="icon-button push" aria-label="Dismiss" onClick={() => dismiss(message)}>
            <X size={14} />
          </button>
        </div>
      ))}
    </div>
  )
}
