import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'

export function Caution({ children }: { children: ReactNode }) {
  return (
    <p className="problem contract-caution">
      <TriangleAlert size={12} />
      <span>{children}</span>
    </p>
  )
}
