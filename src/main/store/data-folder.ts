import { hostname, userInfo } from 'node:os'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

export const dataFolder = (option: string | undefined): string =>
  resolve(option || process.env.WARROOM_DATA_DIR || envPaths('warroom', { suffix: '' }).data)

export const databaseFile = (folder: string): string => join(folder, 'warroom.db')

/** The practice cluster has a file of its own, so that nothing simulated can reach the real record. */
export const practiceDatabaseFile = (folder: string): string => join(folder, 'practice.db')

export const localAuthor = (): string => `${userInfo().username}@${hostname()}`
