import { cruise, format } from 'dependency-cruiser'
import extractOptions from 'dependency-cruiser/config-utl/extract-depcruise-options'
import { stop } from './setup/run.js'

const { output } = await cruise(['src'], await extractOptions('./.dependency-cruiser.cjs'))
if (typeof output === 'string') stop(output)
// With a TypeScript that it cannot load, dependency-cruiser reads nothing and passes.
if (!output.modules.some((module) => module.source.endsWith('.ts'))) stop('dependency-cruiser read no TypeScript.')
const report = await format(output, { outputType: 'err' })
console.log(report.output)
process.exitCode = report.exitCode
