import type { Check } from './check.ts'
import { disks, mounts } from './disks.ts'
import { drift } from './drift.ts'
import { driver, gpuErrors, persistence } from './driver.ts'
import { ecc, rowRemapping } from './ecc.ts'
import { fabric } from './fabric.ts'
import { gpuCount } from './gpu-count.ts'
import { memoryHeld, memorySize } from './gpu-memory.ts'
import { hangs } from './hangs.ts'
import { hardwareHistory } from './hardware-history.ts'
import { clockSkew, hostMemory, load, oomCounter, reboot } from './host.ts'
import { kernelLog } from './kernel-log.ts'
import { lustre } from './lustre.ts'
import { nvlink } from './nvlink.ts'
import { pcie } from './pcie.ts'
import { portErrors } from './port-errors.ts'
import { ports } from './ports.ts'
import { heat, slowdown } from './throttle.ts'
import { xid } from './xid.ts'

/** Among findings of one severity, the earlier check leads, so causes stand before their symptoms. */
export const CHECKS: Check[] = [
  xid,
  gpuCount,
  driver,
  hangs,
  rowRemapping,
  ecc,
  gpuErrors,
  nvlink,
  fabric,
  slowdown,
  heat,
  pcie,
  memoryHeld,
  memorySize,
  ports,
  portErrors,
  mounts,
  lustre,
  disks,
  kernelLog,
  oomCounter,
  hostMemory,
  load,
  hardwareHistory,
  reboot,
  clockSkew,
  drift,
  persistence,
]
