/** npm runs this after an install in a clone, before it packs, and when it installs from git. */
import fs from 'node:fs';
import path from 'node:path';
import { build } from './lib/project.js';
import { npm, ROOT } from './lib/run.js';

// A fresh clone is packed with nothing installed, and so is the clone that `npm install --global` makes.
if (!fs.existsSync(path.join(ROOT, 'node_modules/electron-vite')))
  npm(['install', '--include=dev', '--no-save', '--global=false', '--ignore-scripts', '--prefix', ROOT]);
build();
