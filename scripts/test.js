/** The unit tests, then the end-to-end tests. Its arguments go to Playwright. */
import { requireDisplay } from './lib/electron.js';
import { ensureBuilt } from './lib/project.js';
import { runWords, tool } from './lib/run.js';

ensureBuilt();
runWords([...tool('vitest'), 'run']);
runWords([
  ...requireDisplay('The end-to-end tests'),
  ...tool('@playwright/test', 'playwright'),
  'test',
  ...process.argv.slice(2),
]);
