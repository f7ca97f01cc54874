import { create } from 'zustand'
import { messageOf } from '../../core/input-error.ts'

/** Errors that have no form of their own to appear in. They stay until dismissed. */
export const useNotices = create<{ messages: string[] }>(() => ({ messages: [] }))

export function showError(error: unknown): void {
  const message = messageOf(error)
  useNotices.setState(({ messages }) => ({ messages: [...messages.filter((other) => other !== message), message] }))
}

export function dismiss(message: string): void {
  useNotices.setState(({ messages }) => ({ messages: messages.filter((other) => other !== message) }))
}
