import type { LustreTarget } from '../readings.ts'
import { linesOf } from './lines.ts'

// A target that does not answer has a colon and the reason in place of its figures.
const TARGET =
  /^(?:\S+-)?((?:OST|MDT)[0-9a-f]{4})(?:_UUID)?(?:\s*:|(?:\s+\S+){3}\s+(?:(\d+)%|-)\s+(\/.*)\[(?:OST|MDT):)/
const SUMMARY = /^filesystem[_ ]summary:(?:\s+\S+){4}\s+(\/.*)/

/** Reads `lfs df` and `lfs df -i`, of one file system or several. */
export function readLustreDf(text: string): LustreTarget[] {
  const targets: LustreTarget[] = []
  let fileSystem: LustreTarget[] = []
  const finish = (summaryMount = '') => {
    const shared = fileSystem.find(({ mount }) => mount !== '')?.mount ?? summaryMount
    for (const target of fileSystem) targets.push({ ...target, mount: target.mount || shared })
    fileSystem = []
  }

  for (const line of linesOf(text).map((line) => line.trim())) {
    const [, name, percent, mount = ''] = TARGET.exec(line) ?? []
    if (name) fileSystem.push({ mount, name, usedPct: percent === undefined ? null : Number(percent), line })
    else if (/^(?:UUID\s|filesystem[_ ]summary)/.test(line)) finish(SUMMARY.exec(line)?.[1])
  }
  finish()
  return targets
}
