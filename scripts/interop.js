/** Drives servers on the other official SDKs through the command line. Arguments go to Playwright. */
import { ensureBuilt } from './lib/project.js';
import { runWords, tool } from './lib/run.js';

ensureBuilt();
runWords([...tool('@playwright/test', 'playwright'), 'test', '--config', 'interop', ...process.argv.slice(2)]);
