const forbid = (name, from, to) => ({ name, severity: 'error', from, to })

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('no-unresolved', {}, { couldNotResolve: true }),
    forbid('core-is-below-all', { path: '^src/core' }, { path: '^src/(main|preload|renderer)' }),
    forbid('only-main-uses-node', { path: '^src/(core|renderer)' }, { dependencyTypes: ['core'] }),
    forbid('window-stays-out-of-main', { path: '^src/(renderer|preload)' }, { path: '^src/main' }),
    forbid('main-stays-out-of-window', { path: '^src/main' }, { path: '^src/(renderer|preload)' }),
    forbid(
      'only-desktop-uses-electron',
      { pathNot: '^src/(main/desktop|preload)' },
      { path: 'node_modules/electron/' },
    ),
    forbid('cli-needs-no-desktop', { path: '^src/main/cli' }, { path: '^src/main/desktop', reachable: true }),
    forbid('source-needs-no-test-rig', { path: '^src' }, { path: '^(rig|e2e|bench)/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.tsx?$' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
}
