const FAILURE_TEXT = /"(evidence|detail)":"[^"\\]*(?:\\.[^"\\]*)*"/g
const MARK = 'ProxyCommand '

/** A connection that timed out quotes its ProxyCommand, which may hold a path or a token. Takes a body's JSON. */
export const withoutProxyCommand = (body: string): string =>
  body.includes(MARK)
    ? body.replace(FAILURE_TEXT, (text, key) => (text.includes(MARK) ? `"${key}":"${MARK}(not exported)"` : text))
    : body
