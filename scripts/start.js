import { build, ensurePackages } from './checkout.js'
import { run } from './setup/run.js'

ensurePackages()
build()
run(process.execPath, ['bin/warroom.js', ...process.argv.slice(2)])
