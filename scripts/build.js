import { build, ensurePackages } from './checkout.js'

ensurePackages()
build()
