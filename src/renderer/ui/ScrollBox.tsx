import type { ComponentProps } from 'react'

/** A box that can scroll, and so must be reachable from the keyboard. */
export function ScrollBox({ label, ...box }: ComponentProps<'div'> & { label: string }) {
  // biome-ignore lint/a11y: without a tab stop its overflow could be read only with a mouse
  return <div role="group" aria-label={label} tabIndex={0} {...box} />
}
