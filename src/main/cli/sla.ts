import type { Command } from 'commander'
import { addSlaCredit } from './sla-credit.ts'
import { addSlaDue } from './sla-due.ts'

export function addSla(program: Command): void {
  const sla = program.command('sla').description("work out a contract's deadlines and credits")
  addSlaDue(sla)
  addSlaCredit(sla)
}
