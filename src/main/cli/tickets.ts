import type { Command } from 'commander'

export function addTickets(_parent: Command): void {}
