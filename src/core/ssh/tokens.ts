/** The values of ssh_config's % tokens, by letter. */
export type Tokens = Record<string, string>

export function expandTokens(text: string, tokens: Tokens): string {
  return text.replace(/%(.)/g, (whole, letter: string) => (letter === '%' ? '%' : (tokens[letter] ?? whole)))
}

/** Expands `~`, tokens and variables in one pass, so that what one of them yields is not expanded again. */
export function expandPath(
  path: string,
  tokens: Tokens,
  home: string,
  env: Record<string, string | undefined>,
): string {
  return path.replace(/^~(?=$|[/\\])|^__PROGRAMDATA__|%.|\$\{(\w+)\}/g, (whole, variable: string | undefined) => {
    if (whole === '~') return home
    // Windows' OpenSSH prints this in place of its system folder.
    if (whole === '__PROGRAMDATA__') return env.ProgramData ?? whole
    return variable === undefined ? expandTokens(whole, tokens) : (env[variable] ?? whole)
  })
}
