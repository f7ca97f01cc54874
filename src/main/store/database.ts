import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite from 'better-sqlite3'
import { messageOf } from '../../core/input-error.ts'
import { MIGRATIONS } from './migrations/index.ts'
import { rebuildProjections } from './projections.ts'

export type Database = Sqlite.Database

export const IN_MEMORY = ':memory:'

function pendingMigrations(db: Database): readonly string[] {
  const version = Number(db.pragma('user_version', { simple: true }))
  if (version > MIGRATIONS.length) {
    throw new Error(`a newer Warroom wrote it (format ${version}; this one reads up to ${MIGRATIONS.length})`)
  }
  return MIGRATIONS.slice(version)
}

function migrate(db: Database): void {
  // Asked again under the write lock, because another process may have got there first.
  for (const migration of pendingMigrations(db)) db.exec(migration)
  db.pragma(`user_version = ${MIGRATIONS.length}`)
  // Events that an older version kept without understanding them are folded in now.
  rebuildProjections(db)
}

/** Opens a database at the current format. One that is damaged or newer is refused, and left as it is. */
export function openDatabase(file: string): Database {
  let db: Database | undefined
  try {
    if (file !== IN_MEMORY) mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    db = new Sqlite(file)
    const outdated = pendingMigrations(db).length > 0
    db.pragma('journal_mode = WAL')
    db.pragma('synchronous = FULL')
    if (outdated) db.transaction(migrate).immediate(db)
    return db
  } catch (error) {
    db?.close()
    throw new Error(`Cannot open ${file}: ${messageOf(error)}. The file was not changed.`, { cause: error })
  }
}

/** Returns the function that tells whether another process has written since it was last called. */
export function writesByOthers(db: Database): () => boolean {
  const version = () => db.pragma('data_version', { simple: true })
  let seen = version()
  return () => {
    const before = seen
    seen = version()
    return seen !== before
  }
}
