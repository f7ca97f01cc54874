import { edited, setValue } from './edit.ts'

export type Preset = { title: string; about: string; text: string }

/** A preset's first two lines are comments that name it and sum it up. */
export function presetOf(text: string): Preset {
  const [title = '', about = ''] = text.split(/\r?\n/, 2).map((line) => line.replace(/^# /, ''))
  return { title, about, text }
}

/** A cluster that has not been looked at yet may count no paid node. */
export const startFrom = ({ text }: Preset, paidNodes: number): string =>
  edited(text, setValue(['nodes'], paidNodes > 0 ? paidNodes : null))
