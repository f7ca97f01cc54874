import type { Command } from 'commander'
import { expandHosts } from '../../core/hosts/expand.ts'
import { foldHosts } from '../../core/hosts/fold.ts'
import { type GlobalOptions, print, printJson } from './output.ts'

export function addHosts(program: Command): void {
  const hosts = program.command('hosts').description('expand and fold host lists')
  const wantsJson = () => program.opts<GlobalOptions>().json
  hosts
    .command('expand')
    .description('print every name in a host list')
    .argument('<hosts...>', 'a host list, such as gpu-[001-016,018],login1')
    .action((lists: string[]) => {
      const names = expandHosts(lists.join(','))
      if (wantsJson()) printJson({ hosts: names })
      else print(names.join('\n'))
    })
  hosts
    .command('fold')
    .description('write names as one host list')
    .argument('<name...>', 'names, or host lists')
    .action((names: string[]) => {
      const hostlist = foldHosts(expandHosts(names.join(',')))
      if (wantsJson()) printJson({ hostlist })
      else print(hostlist)
    })
}
