import { type ReactNode, useLayoutEffect, useRef } from 'react'
import './dialog.css'

type Props = { label: string; className?: string; onClose: () => void; children: ReactNode }

/**
 * Open for as long as it is mounted; focus starts on the element marked `data-first`.
 * It is the native element because Radix's injects a style tag, which the content security policy refuses.
 */
export function Dialog({ label, className = '', onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    dialog?.querySelector<HTMLElement>('[data-first]')?.focus()
    return () => dialog?.close()
  }, [])
  return (
    <dialog
      ref={ref}
      className={`dialog ${className}`}
      aria-label={label}
      closedby="none"
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || event.nativeEvent.isComposing) return
        event.preventDefault()
        event.stopPropagation()
        onClose()
      }}
    >
      {children}
    </dialog>
  )
}
