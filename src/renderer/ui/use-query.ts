import { useEffect, useState } from 'react'
import type { Replies, Request, RequestName } from '../../core/api.ts'
import { messageOf } from '../../core/input-error.ts'
import { call } from './engine.ts'

type Answer<Value> = { data: Value | undefined; error: string | null }

/**
 * Asks the engine, and asks again when the request or `revision` changes. Pass the cluster's revision to follow its
 * records. The last answer stays in view while a new revision is fetched, but never stands in for another request's.
 */
export function useQuery<Name extends RequestName>(
  name: Name,
  request: Request<Name>,
  revision: number | string,
): Answer<Replies[Name]> {
  const asked = JSON.stringify([name, request])
  const [answer, setAnswer] = useState<Answer<Replies[Name]> & { asked: string }>()
  // biome-ignore lint/correctness/useExhaustiveDependencies: `asked` stands for the request, and `revision` only prompts a new call.
  useEffect(() => {
    let wanted = true
    call(name, request).then(
      (data) => wanted && setAnswer({ asked, data, error: null }),
      (error: unknown) => wanted && setAnswer({ asked, data: undefined, error: messageOf(error) }),
    )
    return () => {
      wanted = false
    }
  }, [asked, revision])
  return answer?.asked === asked ? answer : { data: undefined, error: null }
}
