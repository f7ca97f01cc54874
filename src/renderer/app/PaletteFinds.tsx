// What the palette finds besides commands.
import { Command } from 'cmdk'
import type { ClusterView, NodeView } from '../../core/fleet/views.ts'
import { headlineOf } from '../features/fleet/headline.ts'
import { chooseCluster } from '../features/fleet/store.ts'
import { revealNode } from '../features/fleet/view-store.ts'
import { StatusChip } from '../features/incidents/ConditionChip.tsx'
import { showIncident } from '../features/incidents/store.ts'
import { useIncidentList } from '../features/incidents/use-incident-list.ts'
import { Problem } from '../ui/Problem.tsx'
import { StateChip } from '../ui/StateChip.tsx'

/** More than these are a job for the screens' own searches, and would slow typing. */
const MAX_NODES = 20
const MAX_INCIDENTS = 8

type Props = { cluster: ClusterView; choose: (run: () => void) => void }

export function FoundNodes({ cluster, nodes, current, choose }: Props & { nodes: NodeView[]; current: boolean }) {
  const heading = current ? 'Nodes' : `Nodes in ${cluster.settings.name}${cluster.simulated ? ' (simulated)' : ''}`
  function open(name: string): void {
    chooseCluster(cluster.id)
    revealNode(name)
  }
  return (
    <Command.Group
      value={`nodes ${cluster.id}`}
      heading={nodes.length > MAX_NODES ? `${heading}, first ${MAX_NODES} of ${nodes.length}` : heading}
    >
      {nodes.slice(0, MAX_NODES).map((node) => (
        <Command.Item
          key={node.name}
          value={`node ${cluster.id} ${node.name}`}
          className="menu-item"
          onSelect={() => choose(() => open(node.name))}
        >
          <span className="mono">{node.name}</span>
          <span className="clip note">{headlineOf(node)?.summary}</span>
          <span className="push">
            <StateChip state={node.state} />
          </span>
        </Command.Item>
      ))}
    </Command.Group>
  )
}

export function FoundIncidents({ cluster, query, choose }: Props & { query: string }) {
  const { list, fresh, error } = useIncidentList(cluster, query, 'all')
  if (error) return <Problem message={`Incidents could not be searched. ${error}`} />
  // Enter must never take a match for what was typed a moment ago.
  if (!fresh || !list?.incidents.length) return null
  return (
    <Command.Group
      value="found incidents"
      heading={list.incidents.length > MAX_INCIDENTS ? `Incidents, first ${MAX_INCIDENTS}` : 'Incidents'}
    >
      {list.incidents.slice(0, MAX_INCIDENTS).map(({ id, title, status }) => (
        <Command.Item
          key={id}
          value={`incident ${id}`}
          className="menu-item"
          onSelect={() => choose(() => showIncident(id))}
        >
          <span className="mono">{id}</span>
          <span className="clip">{title}</span>
          <span className="push">
            <StatusChip status={status} />
          </span>
        </Command.Item>
      ))}
    </Command.Group>
  )
}
