import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

/** The notices of what is bundled, which must ship with it. */
const LICENSES = { fileName: 'licenses.md' };

export default defineConfig({
  // Every Node entry is bundled flat into one folder, and runs on plain Node 20 as well as in Electron.
  main: {
    build: {
      target: 'node20',
      license: LICENSES,
      externalizeDeps: false,
      rolldownOptions: {
        input: {
          index: 'electron/main/index.ts',
          cli: 'cli/index.ts',
          worker: 'electron/engine/worker.ts',
          demo: 'electron/engine/demo.ts',
          mock: 'electron/engine/mock/thread.ts',
        },
        // Optional native speed-ups of `ws`.
        external: ['bufferutil', 'utf-8-validate'],
        output: {
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name]-[hash].cjs',
          postBanner: ({ fileName }) => (fileName === 'cli.cjs' ? '#!/usr/bin/env node' : ''),
        },
      },
    },
  },
  preload: {
    build: {
      externalizeDeps: false,
      // A sandboxed preload cannot be a module.
      rolldownOptions: { input: 'electron/preload/index.ts', output: { format: 'cjs', entryFileNames: '[name].cjs' } },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    worker: { format: 'es' },
    build: {
      target: 'chrome130',
      license: LICENSES,
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 4000,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
