import type { ContractVersion } from '../contract/contract.ts'
import { readContract } from '../contract/read.ts'

export const AWS_TIERS = [
  { below: 99.5, credit: 10 },
  { below: 99, credit: 30 },
  { below: 95, credit: 100 },
]

/** 64 nodes at $20 an hour, as YAML. */
export const contractText = (availability: object, rest: object = {}): string =>
  JSON.stringify({
    provider: 'Example Cloud',
    currency: 'USD',
    timeZone: 'UTC',
    nodes: 64,
    pricePerNodeHour: 20,
    availability,
    ...rest,
  })

export function versionOf(availability: object, rest: object = {}, effectiveFrom = 0, number = 1): ContractVersion {
  const text = contractText(availability, rest)
  return { id: `v${number}`, number, effectiveFrom, text, contract: readContract(text) }
}
