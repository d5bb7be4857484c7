import { pathToFileURL } from 'node:url';
import { ensureElectron, hasDisplay } from './lib/electron.js';
import { CLI, ensureBuilt } from './lib/project.js';
import { dropNpmPath } from './lib/run.js';

ensureBuilt();
// Without Electron the command line says so, and serves the UI to a browser.
if (hasDisplay() && !process.argv.includes('--browser')) ensureElectron();
dropNpmPath();
process.chdir(process.env.INIT_CWD ?? process.cwd());
await import(pathToFileURL(CLI).href);
