// When a version takes effect, on the clock of the contract's own zone.
const local = (at: number, timeZone: string) => Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(timeZone)

/** Such as "2026-11-01 00:00", which `readTime` takes back. */
export const localText = (at: number, timeZone: string): string =>
  local(at, timeZone).toPlainDateTime().toString({ smallestUnit: 'minute' }).replace('T', ' ')

/** A first version covers the whole of every month that has a record, because credit is worked out by the month. */
export function firstEffectiveTime(firstRecordAt: number | null, now: number, timeZone: string): number {
  const earliest = local(Math.min(firstRecordAt ?? now, now), timeZone)
  return Math.max(0, earliest.with({ day: 1 }).startOfDay().epochMilliseconds)
}
