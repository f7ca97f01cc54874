function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at)
  for (const [i, letter] of [...a].entries()) {
    const next = [i + 1]
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (letter === b[j] ? 0 : 1)))
    }
    row = next
  }
  return row[b.length] ?? 0
}

const letters = (word: string) => word.slice(0, 60).toLowerCase().replace(/[\W_]/g, '')

/** The known word that was probably meant, whatever its case and punctuation. */
export function nearest(typed: string, known: string[]): string | undefined {
  const word = letters(typed)
  return known
    .map((candidate) => ({ candidate, edits: distance(word, letters(candidate)) }))
    .filter(
      ({ candidate, edits }) =>
        edits <= (word.length + 2) / 3 || (word.length > 3 && letters(candidate).includes(word)),
    )
    .sort((a, b) => a.edits - b.edits)[0]?.candidate
}
