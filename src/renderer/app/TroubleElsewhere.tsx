import { FlaskConical } from 'lucide-react'
import type { ClusterView } from '../../core/fleet/views.ts'
import { chooseCluster, nodesOf, useFleet } from '../features/fleet/store.ts'
import { troubleOf } from '../features/fleet/tally.ts'
import { StateIcon } from '../ui/StateChip.tsx'
import { showScreen } from './navigation.ts'

function Sign({ cluster }: { cluster: ClusterView }) {
  const [worst] = troubleOf(
    cluster,
    useFleet((fleet) => nodesOf(fleet, cluster.id)),
  )
  if (!worst || (worst.state !== 'critical' && !cluster.banner)) return null
  const text = cluster.simulated ? `${worst.text}, simulated` : worst.text
  return (
    <button
      type="button"
      className={`chip top-sign ${cluster.simulated ? 'simulated' : worst.state}`}
      aria-label={`${cluster.settings.name}: ${text}`}
      title={`Switch to ${cluster.settings.name}`}
      onClick={() => {
        chooseCluster(cluster.id)
        showScreen('fleet')
      }}
    >
      {cluster.simulated ? <FlaskConical size={12} /> : <StateIcon state={worst.state} />}
      <span className="clip">{cluster.settings.name}:</span>
      <span className="clip top-sign-text">{text}</span>
    </button>
  )
}

/** Every saved cluster is watched, so one that is off screen must be able to catch the eye. */
export function TroubleElsewhere({ currentId }: { currentId: string }) {
  const clusters = useFleet((fleet) => fleet.clusters)
  return clusters.map((cluster) => cluster.id !== currentId && <Sign key={cluster.id} cluster={cluster} />)
}
