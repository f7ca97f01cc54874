export const IS_MAC = navigator.userAgent.includes('Macintosh')

export const withCommand = (key: string): string => (IS_MAC ? `⌘${key}` : `Ctrl ${key}`)

export const isTextField = (target: EventTarget | null): boolean =>
  target instanceof Element && target.matches('textarea, input:not([type=checkbox], [type=file])')

export const dialogIsOpen = (): boolean => document.querySelector('dialog[open]') !== null
