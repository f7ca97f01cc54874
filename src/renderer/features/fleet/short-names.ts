/** How many leading characters all names share, never cutting into a number or a word: 4 for gpu-001 and gpu-002. */
function sharedPrefixLength(first: string, names: string[]): number {
  let length = 0
  while (names.every((name) => name.length > length + 1 && name[length] === first[length])) length++
  const isBoundary = (at: number) =>
    /[-_.]/.test(first.charAt(at - 1)) ||
    (!/\d/.test(first.charAt(at - 1)) && names.every((name) => /\d/.test(name.charAt(at))))
  while (length > 0 && !isBoundary(length)) length--
  return length
}

/** Drops the prefix and the domain that all of a cluster's names share. */
export function shortener(names: string[]): (name: string) => string {
  const [first, second] = names
  if (first === undefined || second === undefined) return (name) => name
  const domain = /\.\D.*$/.exec(first)?.[0] ?? ''
  const end = domain && names.every((name) => name.endsWith(domain)) ? -domain.length : undefined
  const hosts = names.map((name) => name.slice(0, end))
  const start = sharedPrefixLength(first, hosts)
  return (name) => name.slice(start, end)
}
