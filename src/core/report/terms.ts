export const reportTerms = {}
