import { z } from 'zod'
import type { GpuName } from './api.ts'

const known = z.string().nullable()

export const card = z.object({ uuid: known, serial: known, pciBusId: known, model: known })
export type Card = z.output<typeof card>

export const cardOf = ({ uuid, serial, pciBusId, model }: Card): Card => ({ uuid, serial, pciBusId, model })

/** Some virtual machines give every card a serial of zeros. */
export const serialOf = ({ serial }: GpuName): string | null => (serial && /[^0]/.test(serial) ? serial : null)

/** Empty for a card that cannot be told from others. */
export const keyOf = (gpu: GpuName): string => gpu.uuid ?? serialOf(gpu) ?? ''

/** The UUID decides where both have one, because two GPUs on one board share its serial. */
export const sameCard = (a: GpuName, b: GpuName): boolean =>
  a.uuid && b.uuid ? a.uuid === b.uuid : serialOf(a) !== null && a.serial === b.serial

/** What a provider knows it by. */
export const cardName = (gpu: GpuName): string => serialOf(gpu) ?? gpu.uuid ?? 'unknown'

export const cardList = (gpus: GpuName[]): string => gpus.map(cardName).join(', ')
