import { Check, Copy } from 'lucide-react'
import { useEffect, useState } from 'react'
import { call } from './engine.ts'
import { showError } from './notices.ts'

export function CopyButton({ text }: { text: () => string }) {
  const [copied, setCopied] = useState(false)
  useEffect(() => {
    if (!copied) return
    const timer = setTimeout(() => setCopied(false), 2000)
    return () => clearTimeout(timer)
  }, [copied])
  return (
    <button
      type="button"
      className="button"
      aria-live="polite"
      onClick={() => call('clipboard.write', { text: text() }).then(() => setCopied(true), showError)}
    >
      {copied ? <Check size={13} className="tick" /> : <Copy size={13} />}
      {copied ? 'Copied' : 'Copy'}
    </button>
  )
}
