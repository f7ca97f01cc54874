import type { Command } from 'commander'

export function addLog(_parent: Command): void {}
