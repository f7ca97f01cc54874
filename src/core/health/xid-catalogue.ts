import { z } from 'zod'
import data from '../../../resources/xid.json' with { type: 'json' }

const Verdict = z.object({
  /** Reads after "GPU 3 ". */
  meaning: z.string(),
  severity: z.enum(['info', 'warning', 'critical']),
  remedy: z.enum(['none', 'restart-job', 'reset', 'reboot', 'replace', 'inspect']),
  blame: z.enum(['job', 'hardware', 'follows-other']),
})

export type XidDescription = z.infer<typeof Verdict>

const codes = z.array(z.number())

const catalogue = z
  .object({
    // An entry with `when` holds only for a line whose text matches it, and comes before its code's general entry.
    xids: z.array(
      Verdict.extend({
        codes,
        when: z
          .string()
          .transform((source) => new RegExp(source, 'i'))
          .optional(),
      }),
    ),
    sxids: z.array(z.object({ codes, meaning: z.string(), alwaysFatal: z.boolean().optional() })),
  })
  .parse(data)

/** `text` is what follows the code in the kernel's line. */
export function describeXid(code: number, text: string): XidDescription {
  const entry = catalogue.xids.find(({ codes, when }) => codes.includes(code) && (when?.test(text) ?? true))
  if (!entry)
    return { meaning: 'reported an uncommon error', severity: 'warning', remedy: 'inspect', blame: 'hardware' }
  const { meaning, severity, remedy, blame } = entry
  return { meaning, severity, remedy, blame }
}

/** `fatal` is the word in the kernel's line, or null for a line that continues an event and has none. */
export function describeSxid(code: number, fatal: boolean | null): { meaning: string; fatal: boolean } {
  const entry = catalogue.sxids.find(({ codes }) => codes.includes(code))
  return { meaning: entry?.meaning ?? 'switch error', fatal: fatal === true || entry?.alwaysFatal === true }
}
