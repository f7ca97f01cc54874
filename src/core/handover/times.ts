// A brief is read hours later and far away, so every time in it is a full date.

const formats = new Map<string, Intl.DateTimeFormat>()

function formatIn(timeZone: string): Intl.DateTimeFormat {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      weekday: 'short',
      day: 'numeric',
      month: 'short',
      year: 'numeric',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    })
  formats.set(timeZone, format)
  return format
}

/** Such as "Mon 26 Oct 2026 10:00 Los Angeles". The place is named, because CST and IST each mean several zones. */
export function fullTime(at: number, timeZone = 'UTC'): string {
  const parts = formatIn(timeZone).formatToParts(at)
  const { weekday, day, month, year, hour, minute } = Object.fromEntries(parts.map(({ type, value }) => [type, value]))
  // Etc/GMT+5 is five hours behind, so its last part alone would mislead.
  const place = timeZone.startsWith('Etc/G') ? timeZone : timeZone.replace(/.*\//, '').replaceAll('_', ' ')
  return `${weekday} ${day} ${month} ${year} ${hour}:${minute} ${place}`
}

/** UTC first, and then each other zone once. */
export const inZones = (at: number, zones: (string | null)[]): string[] => [
  ...new Set(['UTC', ...zones].flatMap((zone) => (zone === null ? [] : fullTime(at, zone)))),
]
