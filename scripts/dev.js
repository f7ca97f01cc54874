import { electronVite, ensurePackages } from './checkout.js'
import { ensureElectron } from './setup/electron.js'
import { run, sandboxFlags } from './setup/run.js'

ensurePackages()
run(process.execPath, [electronVite, 'dev', '--watch', '--', ...sandboxFlags, ...process.argv.slice(2)], {
  env: { ...process.env, ELECTRON_EXEC_PATH: ensureElectron() },
})
