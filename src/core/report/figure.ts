// The report as the window and the saved document both show it.

export type WorkingRow = { cells: string[]; incidentId?: string; month?: string }

/** The tickets, faults or months behind a figure. */
export type Working = { head: string[]; rows: WorkingRow[] }

/** One row of a section. Its working is made only when someone opens it, because it may have thousands of rows. */
export type Figure = {
  /** The first is its name, which no other in the section has. */
  cells: string[]
  /** Says in a few words what is wrong, where something is. */
  flag: string | null
  working(): Working
}

export type Section<Row = Figure> = {
  /** The key figure, and what it is. */
  lead: { value: string; label: string }
  head: string[]
  figures: Row[]
  /** How it was counted, and what it cannot show. */
  notes: string[]
}

export const whole = (count: number): string => count.toLocaleString('en')

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2
}

export const NO_FIGURE = '–'
