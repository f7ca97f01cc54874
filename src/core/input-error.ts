/** Something that a person typed or supplied is wrong. The message names the cause, and is shown as it is. */
export class InputError extends Error {
  override name = 'InputError'
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))
