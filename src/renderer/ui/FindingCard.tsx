import { ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Finding } from '../../core/health/finding.ts'
import { CopyButton } from './CopyButton.tsx'
import { whenText } from './copied-text.ts'
import { ScrollBox } from './ScrollBox.tsx'
import { StateChip } from './StateChip.tsx'
import './finding-card.css'

type Props = {
  finding: Finding & { since?: number }
  /** False when the summary already stands above the card as a headline. */
  titled?: boolean
  /** Shows the title alone until it is opened. */
  folded?: boolean
  copyText: () => string
  remark?: ReactNode
  /** Buttons to put after Copy. */
  children?: ReactNode
}

export function FindingCard({ finding, titled = true, folded = false, copyText, remark, children }: Props) {
  const when = whenText(finding)
  const body = (
    <div className="finding">
      {(when || finding.evidence) && (
        <ScrollBox label="Evidence" className="well mono">
          {when && <div className="finding-when">{when}</div>}
          <div>{finding.evidence}</div>
        </ScrollBox>
      )}
      {finding.action && (
        <div className="finding-action">
          <strong>Recommended</strong>
          <p>{finding.action}</p>
        </div>
      )}
      <div className="row wraps">
        <CopyButton text={copyText} />
        {children}
      </div>
    </div>
  )
  return (
    <article className="finding" aria-label={finding.summary}>
      {titled && (
        <details open={!folded}>
          <summary className="finding-title">
            <StateChip state={finding.severity} />
            <h3>{finding.summary}</h3>
            <ChevronDown size={14} />
          </summary>
          {body}
        </details>
      )}
      {remark}
      {!titled && body}
    </article>
  )
}
