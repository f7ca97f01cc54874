import { expect, test } from 'vitest'
import { openTicketWarnings } from './open-tickets.ts'

test('each ticket that is not closed is named, and only running clocks are said to go on', () => {
  const ticket = (number, status, endedAt) => ({ id: 'TKT-1', number, status, clocks: [{ endedAt }] })
  expect(openTicketWarnings([ticket('A', 'open', null), ticket('B', 'fixed', 1), ticket('C', 'closed', 1)])).toEqual([
    'Ticket A is still open, and its clocks go on until you log a fix or close it.',
    'Ticket B is still open, and stays so until you close it.',
  ])
})
