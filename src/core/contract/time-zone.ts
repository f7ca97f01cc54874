import { z } from 'zod'

function isKnown(name: string): boolean {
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
