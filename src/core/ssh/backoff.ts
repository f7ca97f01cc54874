/** Doubles with each failure up to the cap. `random`, from 0 to 1, spreads nodes that failed together. */
export function backoffMs(failures: number, firstMs: number, capMs: number, random: number): number {
  return Math.min(capMs, firstMs * 2 ** (failures - 1)) * (0.5 + random / 2)
}
