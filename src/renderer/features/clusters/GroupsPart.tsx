import { Plus, Trash2 } from 'lucide-react'
import { type Group, ROLES } from '../../../core/fleet/cluster.ts'
import { Field, SelectField } from '../../ui/Field.tsx'
import { Problem } from '../../ui/Problem.tsx'
import { groupDraft, nextId } from './draft.ts'
import { type PartProps, SettingsPart } from './SettingsPart.tsx'

const ROLE_OPTIONS = ROLES.map((role) => ({ value: role, label: role }))
const NEW_GROUP: Group = { name: '', hosts: '', role: 'compute', gpus: null, ports: null, mounts: null }

function Learned({ groups, onEdit }: { groups: Group[]; onEdit: (group: Group) => void }) {
  if (groups.length === 0) return null
  return (
    <table aria-label="Learned groups">
      <thead>
        <tr>
          {['Learned group', 'Nodes', 'Role', 'GPUs', 'Ports', 'Mounts'].map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
          <td />
        </tr>
      </thead>
      <tbody>
        {groups.map((group) => (
          <tr key={group.name}>
            <td>{group.name}</td>
            <td className="mono">{group.hosts}</td>
            <td className="figures">{group.role}</td>
            <td>{group.gpus ?? 'not known'}</td>
            <td>{group.ports ?? 'not known'}</td>
            <td className="mono">{group.mounts ? group.mounts.join(', ') || 'none' : 'not known'}</td>
            <td>
              <button
                type="button"
                className="button small"
                aria-label={`Edit ${group.name}`}
                onClick={() => onEdit(group)}
              >
                Edit
              </button>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}

export function GroupsPart({ cluster, draft: { groups }, problems, change }: PartProps) {
  const add = (group: Group) => change({ groups: [...groups, groupDraft(group, nextId(groups))] })
  const learned = cluster.learnedGroups.filter((group) => !groups.some(({ hosts }) => hosts === group.hosts))
  return (
    <SettingsPart
      title="Groups"
      about='What each kind of node should have. An empty figure is learned from the nodes; for no mounts, type "none".'
    >
      <Learned groups={learned} onEdit={add} />
      {groups.map((group, at) => {
        const field = (name: 'name' | 'hosts' | 'gpus' | 'ports' | 'mounts') => ({
          value: group[name],
          error: problems[`groups.${at}.${name}`],
          onChange: (value: string) => change({ groups: groups.with(at, { ...group, [name]: value }) }),
        })
        return (
          <fieldset key={group.id} className="settings-fields group" aria-label={`Group ${at + 1}`}>
            <Field label="Group name" {...field('name')} />
            <Field mono label="Nodes in the group" {...field('hosts')} />
            <SelectField
              label="Role"
              value={group.role}
              options={ROLE_OPTIONS}
              onChange={(role) => change({ groups: groups.with(at, { ...group, role }) })}
            />
            <Field label="GPUs" placeholder="learned" {...field('gpus')} />
            <Field label="Ports" placeholder="learned" {...field('ports')} />
            <Field mono label="Mounts" placeholder="learned" {...field('mounts')} />
            <button
              type="button"
              className="icon-button"
              aria-label="Remove this group"
              onClick={() => change({ groups: groups.toSpliced(at, 1) })}
            >
              <Trash2 size={14} />
            </button>
          </fieldset>
        )
      })}
      <Problem message={problems.groups} />
      <div>
        <button type="button" className="button" onClick={() => add(NEW_GROUP)}>
          <Plus size={13} /> Add a group
        </button>
      </div>
    </SettingsPart>
  )
}
