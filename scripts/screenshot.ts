// Takes the README's picture from the real app. After a build, on Node 22.18 or later: node scripts/screenshot.ts
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { launchApp } from '../rig/app.ts'

/** Long enough for the charts to have lines. */
const WATCH_MS = 60_000

const dataDir = mkdtempSync(join(tmpdir(), 'warroom-screenshot-'))
const { app, page } = await launchApp(dataDir)
try {
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.getByRole('button', { name: 'Try the practice cluster' }).click()
  await page.getByRole('button', { name: /^gpu-017, Fault/ }).click({ timeout: 60_000 })
  await page.mouse.move(0, 0)
  await page.waitForTimeout(WATCH_MS)
  await page.screenshot({ path: 'docs/fleet.png' })
} finally {
  await app.close()
  rmSync(dataDir, { recursive: true, force: true })
}
