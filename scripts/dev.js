import fs from 'node:fs';
import path from 'node:path';
import { ensureElectron, hasDisplay } from './lib/electron.js';
import { ensureInstalled } from './lib/project.js';
import { dropNpmPath, fail, IS_ROOT_USER, ROOT, runWords, tool } from './lib/run.js';

ensureInstalled();
const electron = hasDisplay() ? ensureElectron() : undefined;
if (!electron) fail('Hot reload needs a display and Electron. `npm start` works without them.');
// The development build takes the place of the real one.
fs.rmSync(path.join(ROOT, 'out/.built'), { force: true });
dropNpmPath();
runWords([...tool('electron-vite'), 'dev', '--watch', ...(IS_ROOT_USER ? ['--noSandbox'] : [])], {
  env: { ...process.env, ELECTRON_EXEC_PATH: electron },
});
