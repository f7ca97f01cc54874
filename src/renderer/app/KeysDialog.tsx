import { Fragment } from 'react'
import { Dialog } from '../ui/Dialog.tsx'
import { withCommand } from '../ui/keyboard.ts'
import { closeDialog } from './navigation.ts'

const KEYS = [
  [withCommand('K'), 'Find a node, an incident, a cluster or a command'],
  ['N', 'Open the next node that needs attention. In an incident, add a note'],
  ['Shift N', 'Open the previous node'],
  ['/', 'Search the nodes, or the incidents'],
  ['1 2 3 4', 'Health, Utilisation, Temperature or Memory lens'],
  ['← ↑ ↓ →', 'Move in the grid or a list'],
  ['Home End', 'Go to the first or the last node'],
  ['Enter', 'Open the node'],
  ['Esc', 'Close the node or the incident, or clear the search'],
  [withCommand('V'), 'Read saved output from the clipboard'],
  ['?', 'List these keys'],
]

export function KeysDialog() {
  return (
    <Dialog label="Keys" onClose={closeDialog}>
      <div className="stack">
        <h2>Keys</h2>
        <dl className="pairs" style={{ rowGap: 8 }}>
          {KEYS.map(([keys, effect]) => (
            <Fragment key={keys}>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{effect}</dd>
            </Fragment>
          ))}
        </dl>
        <div className="dialog-buttons">
          <button type="button" className="button" onClick={closeDialog}>
            Close
          </button>
        </div>
      </div>
    </Dialog>
  )
}
