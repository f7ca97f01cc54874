const natural = new Intl.Collator('en', { numeric: true })

export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0)

/** Natural order: `gpu2` comes before `gpu10`. Only equal names tie, so `n01` and `n1` keep one order. */
export const compareHosts = (a: string, b: string): number => natural.compare(a, b) || compareText(a, b)
