import type { hardwareRequests } from '../../core/hardware/api.ts'
import type { Feature } from '../desk.ts'

export const hardwareFeature: Feature<typeof hardwareRequests> = () => ({ handlers: {} })
