/** Runs electron-builder on the Electron that is installed. Its arguments are passed on. */
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { ensureElectron } from './lib/electron.js';
import { ensureBuilt } from './lib/project.js';
import { fail, runWords, tool } from './lib/run.js';

ensureBuilt();
const electron = ensureElectron() ?? fail('Packaging needs Electron.');
const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
const version = execFileSync(electron, ['--print', 'process.versions.electron'], { env, encoding: 'utf8' }).trim();
const runtime =
  process.platform === 'linux' ? [`-c.electronDist=${path.dirname(electron)}`, `-c.electronVersion=${version}`] : [];
runWords([...tool('electron-builder'), ...process.argv.slice(2), ...runtime]);
