import { build, ensurePackages, runOffScreen } from './checkout.js'
import { ensureElectron } from './setup/electron.js'
import { ensureSystemPackages, needs } from './setup/system.js'

ensurePackages()
ensureSystemPackages(Object.values(needs).flat())
build()
runOffScreen(ensureElectron(), ['bench/fleet.ts'], { ...process.env, ELECTRON_RUN_AS_NODE: '1' })
