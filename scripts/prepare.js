/** npm runs this after an install in a clone, before it packs, and when it installs from git. */
import fs from 'node:fs';
import path from 'node:path';
import { build } from './lib/project.js';
import { npm, ROOT } from './lib/run.js';

// A fresh clone is packed with nothing installed, and so is the clone that `npm install --global` makes.
if (!fs.existsSync(path.join(ROOT, 'node_modules/electron-vite')))
  npm(['install', '--include=dev', '--no-save', '--global=false', '--ignore-scripts', '--prefix', ROOT]);
build();

// To install from git with --global, npm prepares a clone in its cache with --global still on. That links the
// clone, which it is about to delete, into the place where the package is to be unpacked. So make that a folder again.
const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isInnerInstall } = process.env;
if (prefix && !isInnerInstall && ROOT.includes('git-clone')) {
  const place = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/tapline');
  if (fs.existsSync(place) && fs.realpathSync(place) === path.resolve(ROOT)) {
    fs.unlinkSync(place);
    fs.mkdirSync(place);
  }
}
