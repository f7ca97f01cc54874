import { memo } from 'react'
import Markdown from 'react-markdown'
import { ScrollBox } from '../../ui/ScrollBox.tsx'
import './handover.css'

/** The page has a title of its own, so the document's headings go below it. */
const HEADINGS = { h1: 'h2', h2: 'h3', h3: 'h4' } as const

export const MarkdownPreview = memo(({ label, markdown }: { label: string; markdown: string }) => (
  <ScrollBox label={label} className="markdown-preview">
    <Markdown components={HEADINGS} disallowedElements={['a', 'img']} unwrapDisallowed>
      {markdown}
    </Markdown>
  </ScrollBox>
))
