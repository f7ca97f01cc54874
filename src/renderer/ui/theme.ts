import { create } from 'zustand'

export const THEMES = ['system', 'dark', 'light'] as const
export type Theme = (typeof THEMES)[number]

const KEY = 'warroom.theme'
const systemIsLight = window.matchMedia('(prefers-color-scheme: light)')

function apply(choice: Theme) {
  const system = systemIsLight.matches ? 'light' : 'dark'
  const shown = choice === 'system' ? system : choice
  document.documentElement.dataset.theme = shown
  return { choice, shown }
}

export const useTheme = create(() => apply(THEMES.find((theme) => theme === localStorage.getItem(KEY)) ?? 'system'))

export function chooseTheme(choice: Theme): void {
  localStorage.setItem(KEY, choice)
  useTheme.setState(apply(choice))
}

systemIsLight.addEventListener('change', () => useTheme.setState(({ choice }) => apply(choice)))
