export const creditTerms = {}

export function checkCreditTerms(_terms: unknown, _context: unknown): void {}
