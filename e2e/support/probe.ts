import path from 'node:path';
import { ROOT } from './servers.ts';

export const brittle = (...args: string[]) => [process.execPath, path.join(ROOT, 'e2e/servers/brittle.js'), ...args];
