import { requireDisplay } from './lib/electron.js';
import { ensureBuilt } from './lib/project.js';
import { runWords, tool } from './lib/run.js';

ensureBuilt();
runWords([...requireDisplay('The benchmark'), ...tool('tsx'), 'bench/index.ts', ...process.argv.slice(2)]);
