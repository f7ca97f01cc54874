import { ToggleGroup } from 'radix-ui'
import type { GpuView } from '../../../core/fleet/views.ts'
import { gpuName } from '../../ui/copied-text.ts'
import { dotted, memory, NOT_READ, reading, recentUtcTime } from '../../ui/format.ts'
import { StateIcon } from '../../ui/StateChip.tsx'
import { STATE_WORDS } from '../../ui/states.ts'

function readingsOf(gpu: GpuView): string {
  const seen = gpu.seenAt === null ? null : `last seen ${recentUtcTime(gpu.seenAt, Date.now())}`
  if (!gpu.present) return seen ? `Remembered, ${seen}` : 'Not seen by Warroom'
  if (gpu.state === 'unknown') return seen ? `Not current, ${seen}` : 'Not current'
  const part = (name: string, value: number | null, unit: string) =>
    value === null ? `${name} ${NOT_READ}` : reading(value, unit)
  return dotted([
    part('temperature', gpu.temperatureC, '°C'),
    part('power', gpu.powerDrawW, 'W'),
    part('use', gpu.utilizationPct, '%'),
    gpu.memoryUsedMiB === null ? `memory ${NOT_READ}` : memory(gpu.memoryUsedMiB, gpu.memoryTotalMiB),
  ])
}

type Props = { gpus: GpuView[]; chosen: GpuView; onChoose: (slot: string) => void }

export function GpuStrip({ gpus, chosen, onChoose }: Props) {
  return (
    <div className="stack gpus">
      <ToggleGroup.Root type="single" className="gpu-strip" aria-label="GPUs" value={chosen.slot}>
        {gpus.map((gpu) => (
          <ToggleGroup.Item
            key={gpu.slot}
            value={gpu.slot}
            className={`mono ${gpu.state}`}
            aria-label={`${gpuName(gpu)}, ${STATE_WORDS[gpu.state]}`}
            onFocus={() => onChoose(gpu.slot)}
            onClick={() => onChoose(gpu.slot)}
          >
            {(gpu.state === 'critical' || gpu.state === 'warning') && <StateIcon state={gpu.state} size={10} />}
            <span>{gpu.index ?? '?'}</span>
          </ToggleGroup.Item>
        ))}
      </ToggleGroup.Root>
      {chosen.seenAt === null && !chosen.present && chosen.pciBusId === null ? (
        <p className="note">This GPU is expected, but has never been read.</p>
      ) : (
        <dl className="pairs">
          <dt>{gpuName(chosen)}</dt>
          <dd>{chosen.model ?? 'Model not known'}</dd>
          <dt>Readings</dt>
          <dd>{readingsOf(chosen)}</dd>
          <dt>Serial</dt>
          <dd className="mono">{chosen.serial ?? 'not known'}</dd>
          <dt>UUID</dt>
          <dd className="mono gpu-uuid">{chosen.uuid ?? 'not known'}</dd>
          <dt>PCI</dt>
          <dd className="mono">{chosen.pciBusId ?? 'not known'}</dd>
        </dl>
      )}
    </div>
  )
}
