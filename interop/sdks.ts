/** Each function installs an SDK in the cache, once a run, and returns the command that starts a server on it. */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from '@playwright/test';
import { CACHE, ROOT } from '../scripts/lib/run.js';

const WINDOWS = process.platform === 'win32';
const DOWNLOADS = path.join(CACHE, 'interop');
const INSTALL_MS = 600_000;
const installed = new Set<string>();

const source = (...names: string[]): string => path.join(ROOT, 'interop', ...names);

function run(needs: string, [command = '', ...args]: string[], env?: NodeJS.ProcessEnv): void {
  const { error, status, stdout, stderr } = spawnSync(command, args, {
    env: { ...process.env, ...env },
    encoding: 'utf8',
    timeout: INSTALL_MS,
  });
  if (status === 0) return;
  const isMissing = (error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT';
  const cause = isMissing ? 'is not on PATH.' : `${args.join(' ')} failed:\n${error?.message ?? stdout + stderr}`;
  throw new Error(`This check needs ${needs}, and ${command} ${cause}`);
}

/** The folder is named after the manifest, so that nothing of an earlier version is left in it. */
function install(sdk: string, manifest: string, step: (folder: string, manifest: string) => void): string {
  const file = source(sdk, manifest);
  const digest = createHash('sha256').update(fs.readFileSync(file)).digest('hex');
  const folder = path.join(DOWNLOADS, `${sdk}-${digest.slice(0, 12)}`);
  if (!installed.has(folder)) {
    test.setTimeout(INSTALL_MS);
    fs.mkdirSync(folder, { recursive: true });
    step(folder, file);
    installed.add(folder);
  }
  return folder;
}

export function python(sdk: 'python1' | 'python2' | 'langchain', script: string): string[] {
  const needs = 'Python 3.10 or later with venv';
  const program = WINDOWS ? 'Scripts/python.exe' : 'bin/python';
  const venv = install(sdk, 'requirements.txt', (folder, manifest) => {
    run(needs, [WINDOWS ? 'python' : 'python3', '-m', 'venv', folder]);
    run(needs, [path.join(folder, program), '-m', 'pip', 'install', '--quiet', '--requirement', manifest]);
  });
  return [path.join(venv, program), source(sdk, script)];
}

export function java(): string[] {
  const built = install('java', 'pom.xml', (folder, manifest) => {
    run('Maven', [
      'mvn',
      '--batch-mode',
      '--quiet',
      `--file=${manifest}`,
      `-Dmaven.repo.local=${path.join(DOWNLOADS, 'maven')}`,
      `-DoutputDirectory=${folder}`,
      'dependency:copy-dependencies',
    ]);
    run('JDK 17 or later', ['javac', '-cp', path.join(folder, '*'), '-d', folder, source('java', 'Depot.java')]);
  });
  return ['java', '-cp', [built, path.join(built, '*')].join(path.delimiter), 'Depot'];
}

export function go(): string[] {
  const program = WINDOWS ? 'depot.exe' : 'depot';
  const built = install('go', 'go.mod', (folder) => {
    // Without -modcacherw, the downloads are read-only and the cache is hard to delete.
    const flags = ['-C', source('go'), '-modcacherw', '-buildvcs=false', '-o', path.join(folder, program)];
    run('Go 1.25 or later', ['go', 'build', ...flags], {
      GOMODCACHE: path.join(DOWNLOADS, 'go-modules'),
      GOCACHE: path.join(DOWNLOADS, 'go-build'),
    });
  });
  return [path.join(built, program)];
}
