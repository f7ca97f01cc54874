import { startDesktop } from './desktop/app.ts'

startDesktop()
