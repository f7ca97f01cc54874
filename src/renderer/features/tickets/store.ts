import { create } from 'zustand'
import type { Message } from '../../../core/tickets/mail.ts'

type Store = {
  /** By incident: the ticket that its panels show. */
  chosen: Record<string, string>
  /** Edited texts outlive their dialogs, because people leave to look things up. */
  edited: Record<string, Message | undefined>
}

export const useTickets = create<Store>(() => ({ chosen: {}, edited: {} }))

export const chooseTicket = (incidentId: string, ticketId: string): void =>
  useTickets.setState(({ chosen }) => ({ chosen: { ...chosen, [incidentId]: ticketId } }))

export const keepEdit = (key: string, message: Message | undefined): void =>
  useTickets.setState(({ edited }) => ({ edited: { ...edited, [key]: message } }))
