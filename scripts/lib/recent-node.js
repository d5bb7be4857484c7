import fs from 'node:fs';
import path from 'node:path';
import { CACHE, fail, isOnPath, run } from './run.js';

/**
 * Some of the tools that Tapline is compared with need Node 22, though Tapline does not.
 * @type {() => string}
 */
export function recentNode() {
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  const prefix = path.join(CACHE, 'node-24');
  const node = path.join(prefix, 'bin/node');
  if (fs.existsSync(node)) return node;
  if (!isOnPath('micromamba')) fail('This needs Node 22 or later, or micromamba to fetch it.');
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '-c', 'conda-forge', 'nodejs=24']);
  return node;
}
