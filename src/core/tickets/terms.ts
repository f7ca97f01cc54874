export const supportTerms = {}

export function checkSupportTerms(_terms: unknown, _context: unknown): void {}
