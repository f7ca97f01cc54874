import type { Check } from './check.ts'

export const hardwareHistory: Check = {
  run: ({ facts, slots, clearedTo }) =>
    (facts.hardware ?? [])
      .filter(({ check, device, clearMark }) => clearedTo(check, device) < clearMark)
      .map(({ cards, ...finding }) => ({
        ...finding,
        gpus: slots.filter(({ uuid, serial }) => cards.includes(uuid ?? serial ?? '')).map(({ id }) => id),
      })),
}
