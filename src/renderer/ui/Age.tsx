import { useClock } from './clock.ts'
import { age } from './format.ts'

export function Age({ since }: { since: number }) {
  return useClock(({ now }) => age(now - since))
}
