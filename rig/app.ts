import { _electron, type ElectronApplication, type Page } from '@playwright/test'
import { ensureElectron } from '../scripts/setup/electron.js'
import { projectRoot, sandboxFlags } from '../scripts/setup/run.js'

export type LaunchedApp = { app: ElectronApplication; page: Page }

/** Starts the built app under Playwright. */
export async function launchApp(dataDir: string): Promise<LaunchedApp> {
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env
  const app = await _electron.launch({
    executablePath: ensureElectron(),
    args: [projectRoot, ...sandboxFlags, '--data-dir', dataDir],
    env: env as Record<string, string>,
  })
  return { app, page: await app.firstWindow() }
}
