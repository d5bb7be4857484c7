import os from 'node:os';
import type { StdioTarget } from '../../../shared/servers/settings.ts';
import { bundled } from '../bundled.ts';

/** Runs on the Node that Tapline itself runs on, so the demo needs nothing installed. */
export function demoTarget(): StdioTarget {
  const env: StdioTarget['env'] = process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {};
  return {
    transport: 'stdio',
    command: process.execPath,
    args: [bundled('demo.cjs')],
    cwd: os.homedir(),
    env,
    inheritEnv: false,
  };
}
