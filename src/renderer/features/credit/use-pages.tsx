import { useState } from 'react'
import { figure } from '../../ui/format.ts'

/** The first rows of a long list, and a button that shows more. */
export function usePages<Item>(items: Item[], size: number) {
  const [limit, setLimit] = useState(size)
  const left = items.length - limit
  const more = left > 0 && (
    <button type="button" className="button small credit-more" onClick={() => setLimit(limit * 4)}>
      Show {figure(Math.min(left, limit * 3))} more{left > limit * 3 && ` of ${figure(left)}`}
    </button>
  )
  return { shown: items.slice(0, limit), more }
}
