import { z } from 'zod'

function isKnown(name: string): boolean {
  // EST and MST have no summer time, which is seldom what was meant.
  if (/^[em]st$/i.test(name)) return false
  try {
    return (
      Temporal.Instant.fromEpochMilliseconds(0).toZonedDateTimeISO(name).timeZoneId.toLowerCase() === name.toLowerCase()
    )
  } catch {
    return false
  }
}

export const timeZone = z.string('Name a time zone, such as America/New_York or UTC.').refine(isKnown, {
  error: ({ input }) => `"${input}" is not a time zone. Use a name such as America/New_York or UTC.`,
})
