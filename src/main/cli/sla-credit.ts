import type { Command } from 'commander'

export function addSlaCredit(_parent: Command): void {}
