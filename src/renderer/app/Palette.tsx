import { Command } from 'cmdk'
import { useMemo, useState } from 'react'
import { flushSync } from 'react-dom'
import { headlineOf } from '../features/fleet/headline.ts'
import { searchFor } from '../features/fleet/search.ts'
import { currentCluster, currentNodes, useFleet } from '../features/fleet/store.ts'
import { revealNode, useView } from '../features/fleet/view-store.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { StateChip } from '../ui/StateChip.tsx'
import { commandsFor } from './commands.ts'
import { closeDialog, useNavigation } from './navigation.ts'
import './menu.css'

/** More than this is a job for the grid's search, and would slow typing. */
const MAX_NODES = 20

function choose(run: () => void): void {
  // Closing hands focus back, which must happen before the command moves it.
  flushSync(closeDialog)
  run()
}

export function Palette() {
  const [query, setQuery] = useState('')
  const clusters = useFleet((fleet) => fleet.clusters)
  const cluster = useFleet(currentCluster)
  const nodes = useFleet(currentNodes)
  const openedName = useView((view) => view.opened?.name)
  const onFleet = useNavigation((navigation) => navigation.screen === 'fleet')
  const search = useMemo(() => searchFor(query), [query])
  const found = query.trim() === '' ? [] : search.among(nodes)
  const words = query.toLowerCase().split(/\s+/)
  const opened = onFleet ? nodes.find((node) => node.name === openedName) : undefined
  const commands = commandsFor({ clusters, cluster, nodes, opened }).filter(({ label }) =>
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
      <Command label="Find a node or a command" shouldFilter={false} vimBindings={false} loop>
        <Command.Input
          data-first
          placeholder="Node, serial, cluster or command"
          value={query}
          onValueChange={setQuery}
        />
        <Command.List>
          <Command.Empty>Nothing matches.</Command.Empty>
          {!nodesFirst && commandGroups}
          {found.length > 0 && (
            <Command.Group
              heading={found.length > MAX_NODES ? `Nodes, first ${MAX_NODES} of ${found.length}` : 'Nodes'}
            >
              {found.slice(0, MAX_NODES).map((node) => (
                <Command.Item
                  key={node.name}
                  value={`node ${node.name}`}
                  className="menu-item"
                  onSelect={() => choose(() => revealNode(node.name))}
                >
                  <span className="mono">{node.name}</span>
                  <span className="clip note">{headlineOf(node)?.summary}</span>
                  <span className="push">
                    <StateChip state={node.state} />
                  </span>
                </Command.Item>
              ))}
            </Command.Group>
          )}
          {nodesFirst && commandGroups}
        </Command.List>
      </Command>
    </Dialog>
  )
}
