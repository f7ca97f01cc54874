import { Command } from 'cmdk'
import { useMemo, useState } from 'react'
import { flushSync } from 'react-dom'
import { searchClusters, searchFor } from '../features/fleet/search.ts'
import { currentCluster, currentNodes, useFleet } from '../features/fleet/store.ts'
import { useView } from '../features/fleet/view-store.ts'
import { useIncidents } from '../features/incidents/store.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { commandsFor } from './commands.ts'
import { closeDialog, useNavigation } from './navigation.ts'
import { FoundIncidents, FoundNodes } from './PaletteFinds.tsx'
import './menu.css'

function choose(run: () => void): void {
  // Closing hands focus back, which must happen before the command moves it.
  flushSync(closeDialog)
  run()
}

export function Palette() {
  const [query, setQuery] = useState('')
  const fleet = useFleet()
  const [cluster, nodes] = [currentCluster(fleet), currentNodes(fleet)]
  const incident = useIncidents((view) => view.shown)
  const openedName = useView((view) => view.opened?.name)
  const onFleet = useNavigation((navigation) => navigation.screen === 'fleet')
  const search = useMemo(() => searchFor(query), [query])
  const found = query.trim() === '' ? [] : searchClusters(search, fleet, cluster?.id)
  const words = query.toLowerCase().split(/\s+/)
  const opened = onFleet ? nodes.find((node) => node.name === openedName) : undefined
  const commands = commandsFor({ clusters: fleet.clusters, cluster, nodes, opened, incident }).filter(({ label }) =>
    words.every((word) => label.toLowerCase().includes(word)),
  )
  const commandGroups = [...Map.groupBy(commands, (command) => command.group)].map(([heading, entries]) => (
    <Command.Group key={heading} heading={heading}>
      {entries.map(({ label, id = label, keys, run }) => (
        <Command.Item key={id} value={`command ${id}`} className="menu-item" onSelect={() => choose(run)}>
          <span className="clip">{label}</span>
          {keys && <kbd className="push">{keys}</kbd>}
        </Command.Item>
      ))}
    </Command.Group>
  ))
  // Enter takes the first entry. "gpu-017" or "Xid 79" should open a node, not mark it as a spare or clear its finding.
  const nodesFirst = !commands.some(({ label }) => label.toLowerCase().startsWith(query.trim().toLowerCase()))
  return (
    <Dialog label="Commands" className="palette" onClose={closeDialog}>
      <Command label="Find a node, an incident or a command" shouldFilter={false} vimBindings={false} loop>
        <Command.Input
          data-first
          placeholder="Node, serial, incident, cluster or command"
          value={query}
          onValueChange={setQuery}
        />
        <Command.List>
          <Command.Empty>Nothing matches.</Command.Empty>
          {!nodesFirst && commandGroups}
          {found.map((entry) => (
            <FoundNodes key={entry.cluster.id} {...entry} current={entry.cluster.id === cluster?.id} choose={choose} />
          ))}
          {nodesFirst && commandGroups}
          {cluster && query.trim() !== '' && <FoundIncidents cluster={cluster} query={query} choose={choose} />}
        </Command.List>
      </Command>
    </Dialog>
  )
}
