// What every npm script needs from a checkout. It imports no package, so that it runs before any is installed.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { projectRoot, run } from './setup/run.js'

/** @param {string} path */
const modified = (path) => statSync(join(projectRoot, path), { throwIfNoEntry: false })?.mtimeMs ?? 0

export function ensurePackages() {
  if (modified('node_modules/.package-lock.json') >= modified('package-lock.json')) return
  // On Windows npm is a batch file, which only a shell can start.
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error'], { shell: process.platform === 'win32' })
}

export const electronVite = join(projectRoot, 'node_modules/electron-vite/bin/electron-vite.js')

export function build() {
  run(process.execPath, [electronVite, 'build', '--logLevel', 'warn'])
}

/**
 * Runs a program that opens windows. On Linux they go to a virtual display, away from the desktop's focus.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
export function runOffScreen(program, args, env) {
  if (process.platform !== 'linux') return run(program, args, { env })
  run('xvfb-run', ['-a', '-s', '-screen 0 2560x1440x24', program, ...args], { env })
}
