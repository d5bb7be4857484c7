/** Installs Tapline outside the checkout, as a user would. It needs the npm registry, and installs what is committed. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, ROOT_SWITCHES, test } from '../e2e/support/outside.ts';
import { everything, ROOT } from '../e2e/support/servers.ts';

const npm = (cwd: string, ...args: string[]): string =>
  execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' });

const SOURCES = {
  'npm pack in a fresh clone'(scratch: string) {
    execFileSync('git', ['clone', '--quiet', ROOT, 'clone'], { cwd: scratch });
    const name = npm(path.join(scratch, 'clone'), 'pack', '--pack-destination', scratch).trim().split('\n').at(-1)!;
    fs.rmSync(path.join(scratch, 'clone'), { recursive: true });
    return path.join(scratch, name);
  },
  'a git URL': () => `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`,
};

for (const [name, source] of Object.entries(SOURCES))
  test(`installed from ${name}, tapline runs its commands and opens the UI`, async ({ scratch, home, attach }) => {
    test.setTimeout(600_000);
    npm(scratch, 'install', '--global', '--prefix', path.join(scratch, 'prefix'), source(scratch));
    const tapline = path.join(scratch, 'prefix/bin/tapline');
    const env = { ...process.env, TAPLINE_HOME: home };
    const run = (...args: string[]): string => execFileSync(tapline, args, { cwd: scratch, env, encoding: 'utf8' });
    expect(run('call', 'get-sum', 'a=2', 'b=3', '--record', 'sum.tapline', '--', ...everything())).toContain('is 5');
    expect(JSON.parse(run('replay', 'sum.tapline', '--json', '--', ...everything())).changed).toBe(0);

    const served = spawn(tapline, ['--browser'], { env });
    const [line] = await once(served.stdout, 'data');
    const page = await (await fetch(/http\S+/.exec(String(line))![0])).text();
    served.kill();
    expect(page).toContain('<title>Tapline</title>');

    // The checkout's Electron stands in for the download. The window that it starts takes the file from `tapline`.
    const dist = fs.realpathSync(path.join(ROOT, 'node_modules/electron/dist'));
    const app = path.join(scratch, 'prefix/lib/node_modules/tapline');
    const ui = await attach([path.join(dist, 'electron'), ...ROOT_SWITCHES, '--remote-debugging-port=0', app]);
    execFileSync(tapline, ['sum.tapline'], {
      cwd: scratch,
      stdio: 'pipe',
      timeout: 60_000,
      env: { ...env, ELECTRON_OVERRIDE_DIST_PATH: dist },
    });
    await expect(ui.rows('get-sum')).toBeVisible();
  });
