import { TriangleAlert } from 'lucide-react'

export function Problem({ message, id }: { message: string | null | undefined; id?: string }) {
  if (!message) return null
  return (
    <p className="problem" role="alert" id={id}>
      <TriangleAlert size={12} />
      {message}
    </p>
  )
}
