import { figure } from '../../ui/format.ts'
import { useOpenIncidents } from './open-incidents.ts'

export function OpenCount() {
  const { incidents, more } = useOpenIncidents()
  return incidents.length > 0 && `${figure(incidents.length)}${more ? '+' : ''}`
}
