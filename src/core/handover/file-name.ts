/** Such as "atlas-handover-2026-10-26.md". A cluster's name can hold anything, and a file's cannot. */
export function fileName(simulated: boolean, parts: string[], extension: string): string {
  const words = [...(simulated ? ['simulated'] : []), ...parts].join(' ').match(/[\p{L}\p{N}]+/gu) ?? []
  return `${words.join('-')}.${extension}`
}
