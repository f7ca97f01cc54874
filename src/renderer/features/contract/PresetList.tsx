import { type Preset, presetOf } from '../../../core/contract/preset.ts'

const files = import.meta.glob<string>('../../../../resources/contracts/*.yaml', {
  query: '?raw',
  import: 'default',
  eager: true,
})

const PRESETS = Object.values(files)
  .map(presetOf)
  .sort((a, b) => a.title.localeCompare(b.title, 'en'))

export function PresetList({ onChoose }: { onChoose: (preset: Preset) => void }) {
  return (
    <ul className="contract-presets" aria-label="Presets">
      {PRESETS.map((preset) => (
        <li key={preset.title}>
          <button type="button" className="panel inset stack tight" onClick={() => onChoose(preset)}>
            <strong>{preset.title}</strong>
            <span className="note">{preset.about}</span>
          </button>
        </li>
      ))}
    </ul>
  )
}
