import { dialogIsOpen, isTextField } from '../../ui/keyboard.ts'
import { showError } from '../../ui/notices.ts'
import { readFile, readText } from './store.ts'

const carriesFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false
const showDropTarget = (shown: boolean) => document.body.classList.toggle('dropping', shown)

function readOne(files: FileList): void {
  const [file] = files
  if (files.length > 1) showError(`Saved output is read one file at a time, and that was ${files.length} files.`)
  else if (file) readFile(file)
}

export function listenForSavedOutput(): void {
  document.addEventListener('paste', (event) => {
    const data = event.clipboardData
    if (!data || isTextField(event.target) || dialogIsOpen()) return
    const text = data.getData('text/plain')
    if (data.files.length > 0) readOne(data.files)
    else if (text.trim() !== '') readText(text, 'Pasted text')
  })
  document.addEventListener('dragover', (event) => {
    if (!carriesFiles(event)) return
    event.preventDefault()
    showDropTarget(true)
  })
  document.addEventListener('dragleave', (event) => {
    if (event.relatedTarget === null) showDropTarget(false)
  })
  document.addEventListener('drop', (event) => {
    showDropTarget(false)
    if (!event.dataTransfer || !carriesFiles(event)) return
    // Left alone, the window would try to open the file as a page.
    event.preventDefault()
    readOne(event.dataTransfer.files)
  })
}
