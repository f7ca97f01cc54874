import type { Command } from 'commander'

export function addSlaDue(_parent: Command): void {}
