import { keysAt, type Path, shapesAt } from '../../../../core/contract/shape.ts'
import { keyLabel } from './labels.ts'

/** `about` marks the section that carries its clause's description and problems. */
export type Section = { title: string; path: Path; keys: string[]; about: boolean }

/** Availability is long, so it is cut before each of these keys. */
const CUTS: Record<string, string> = {
  scope: 'Downtime',
  period: 'Period',
  excludes: 'Exclusions',
  tiers: 'Credit',
  claimWithin: 'Claims',
}

function cut(path: Path): Section[] {
  const sections: Section[] = []
  for (const key of keysAt(path)) {
    const title = CUTS[key]
    if (title || sections.length === 0) {
      sections.push({ title: title ?? keyLabel(path[0]), path, keys: [], about: sections.length === 0 })
    }
    sections.at(-1)?.keys.push(key)
  }
  return sections
}

export function sectionsOf(): Section[] {
  const hasParts = (key: string) => shapesAt([key]).some(({ type }) => type === 'object' || type === 'array')
  const whole = (key: string): Section => ({ title: keyLabel(key), path: [key], keys: keysAt([key]), about: true })
  return [
    { title: 'Basics', path: [], keys: keysAt([]).filter((key) => !hasParts(key)), about: false },
    ...keysAt([])
      .filter(hasParts)
      .flatMap((key) => (key === 'availability' ? cut([key]) : whole(key))),
  ]
}
