import os from 'node:os';
import type { StdioTarget } from '../../../shared/servers/settings.ts';
import { AS_NODE, bundled } from '../bundled.ts';

/** Runs on the Node that Tapline itself runs on, so the demo needs nothing installed. */
export function demoTarget(): StdioTarget {
  return {
    transport: 'stdio',
    command: process.execPath,
    args: [bundled('demo.cjs')],
    cwd: os.homedir(),
    env: { ...AS_NODE },
    inheritEnv: false,
  };
}
