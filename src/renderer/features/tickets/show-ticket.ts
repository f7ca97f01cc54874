import { showIncident } from '../incidents/store.ts'
import { chooseTicket } from './store.ts'

export function showTicket({ id, incidentId }: { id: string; incidentId: string }): void {
  chooseTicket(incidentId, id)
  showIncident(incidentId)
}
