import type { Capture } from './capture.ts'

/** A name from a colleague's log must not climb out of its folder, or mean something to a shell or to Windows. */
export const safeName = (text: string): string =>
  text
    .replace(/[^\w.-]/g, '_')
    .slice(0, 100)
    .replace(/^[.-]|\.$/g, '_') || '_'

/** Returns the function that gives each item, asked for in order, a path of its own: NODE/TIME/NAME. */
export function pathMaker(): (capture: Pick<Capture, 'node' | 'at'>, name: string) => string {
  const taken = new Set<string>()
  return ({ node, at }, name) => {
    const time = new Date(at).toISOString().replace(/[-:]|\.\d+/g, '')
    for (let count = 1; ; count++) {
      const path = `${safeName(node)}/${time}${count > 1 ? `-${count}` : ''}/${safeName(name)}`
      if (taken.has(path.toLowerCase())) continue
      taken.add(path.toLowerCase())
      return path
    }
  }
}
