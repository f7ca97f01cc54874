import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

// The targets are the oldest runtimes in use: Node 22 for the command line, and Electron 41 for the window.
export default defineConfig({
  main: {
    build: {
      target: 'node22',
      rolldownOptions: {
        input: {
          index: 'src/main/index.ts',
          cli: 'src/main/cli/index.ts',
          'practice-worker': 'src/main/practice/worker.ts',
        },
        // One flat folder, so that any chunk finds the worker beside itself.
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  // A sandboxed preload script cannot be an ES module.
  preload: { build: { target: 'node22', rolldownOptions: { output: { format: 'cjs' } } } },
  renderer: {
    plugins: [react()],
    server: { host: '127.0.0.1' },
    // An inlined font would be a data: URL, which the content security policy refuses.
    build: { target: 'chrome146', minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 2000 },
  },
})
