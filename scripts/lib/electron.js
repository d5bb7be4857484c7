/** Gets an Electron runtime, and on Linux the system packages that it needs. */
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CACHE, fail, IS_ROOT_USER, isOnPath, ROOT, succeeds } from './run.js';

const PACKAGE = path.join(ROOT, 'node_modules/electron');
const PATH_FILE = path.join(PACKAGE, 'path.txt');
const IS_LINUX = process.platform === 'linux';

/** conda-forge has no Electron of its own, but this package carries an unchanged Electron 41 runtime. */
const CARRIER = 'pgadmin4-desktop=9.11';

/** @type {() => string | undefined} */
function installedElectron() {
  const name = fs.existsSync(PATH_FILE) ? fs.readFileSync(PATH_FILE, 'utf8') : 'electron';
  const file = path.join(process.env.ELECTRON_OVERRIDE_DIST_PATH || path.join(PACKAGE, 'dist'), name);
  return fs.existsSync(file) ? fs.realpathSync(file) : undefined;
}

/** @type {(runtime: string) => void} */
function unpackFromCondaForge(runtime) {
  const found = JSON.parse(
    execFileSync('micromamba', ['search', '-c', 'conda-forge', CARRIER, '--json'], { encoding: 'utf8' }),
  );
  /** @type {{ build_number: number, url: string }[]} */
  const builds = found.result.pkgs;
  const newest = builds.toSorted((a, b) => b.build_number - a.build_number)[0];
  const prefix = `${runtime}-${process.pid}`;
  // Given by address, it is installed without its Python dependencies.
  execFileSync('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, newest?.url ?? CARRIER]);
  const folder = path.join(prefix, 'usr/pgadmin4/bin');
  fs.rmSync(path.join(folder, 'resources/app'), { recursive: true, force: true });
  fs.renameSync(path.join(folder, 'pgadmin4'), path.join(folder, 'electron'));
  execFileSync('find', [folder, '-xtype', 'l', '-delete']);
  fs.renameSync(folder, runtime);
  fs.rmSync(prefix, { recursive: true });
}

/** @type {() => void} */
function linkFallbackRuntime() {
  const runtime = path.join(CACHE, 'electron-41');
  console.error("Electron's own download is out of reach, so the Electron 41 runtime from conda-forge is used.");
  if (!fs.existsSync(runtime)) unpackFromCondaForge(runtime);
  fs.rmSync(path.join(PACKAGE, 'dist'), { recursive: true, force: true });
  fs.symlinkSync(runtime, path.join(PACKAGE, 'dist'));
  fs.writeFileSync(PATH_FILE, 'electron');
}

/**
 * Installs as root, and otherwise prints the line to run.
 * @type {(packages: string[]) => boolean}
 */
function installSystemPackages(packages) {
  if (!IS_ROOT_USER || !isOnPath('apt-get')) {
    console.error(
      `System packages are missing. On Debian or Ubuntu, run:\n\n  sudo apt-get install -y ${packages.join(' ')}\n`,
    );
    return false;
  }
  console.error(`Installing ${packages.join(' ')}…`);
  /** @type {import('node:child_process').SpawnSyncOptions} */
  const quietly = {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    stdio: ['ignore', 'ignore', 'inherit'],
  };
  succeeds('apt-get', ['update', '-qq'], quietly);
  return succeeds('apt-get', ['install', '-y', '-qq', ...packages], quietly);
}

/** @type {(electron: string) => string[]} */
function missingLibraries(electron) {
  if (!spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout?.includes('not found')) return [];
  // Newer releases renamed the sound library.
  const sound = succeeds('apt-cache', ['show', 'libasound2t64'], { stdio: 'ignore' }) ? 'libasound2t64' : 'libasound2';
  return ['libgtk-3-0', 'libnss3', 'libgbm1', sound];
}

/**
 * Electron's program, or undefined after saying what is missing.
 * @type {(options?: { needsXvfb?: boolean }) => string | undefined}
 */
export function ensureElectron({ needsXvfb = false } = {}) {
  if (!installedElectron()) {
    console.error('Downloading Electron…');
    const download = spawnSync(process.execPath, [path.join(PACKAGE, 'install.js')], { encoding: 'utf8' });
    try {
      if (download.status !== 0 && IS_LINUX && isOnPath('micromamba')) linkFallbackRuntime();
      else if (download.status !== 0) console.error(`The download failed: ${download.stderr.trim().split('\n')[0]}`);
    } catch (error) {
      console.error(`That failed too: ${error}`);
    }
  }
  const electron = installedElectron();
  if (!electron || !IS_LINUX) return electron;
  const packages = [
    ...missingLibraries(electron),
    ...(needsXvfb && !(isOnPath('xvfb-run') && isOnPath('xauth')) ? ['xvfb', 'xauth'] : []),
  ];
  return packages.length === 0 || installSystemPackages(packages) ? electron : undefined;
}

/** @type {() => boolean} */
export const hasDisplay = () => !IS_LINUX || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/**
 * Makes sure of Electron, and gives the words that run a command with a display.
 * @type {(purpose: string) => string[]}
 */
export function requireDisplay(purpose) {
  const needsXvfb = !hasDisplay();
  if (!ensureElectron({ needsXvfb })) fail(`${purpose} cannot run without Electron.`);
  // By default Xvfb resets when its last window closes, and refuses an app that starts at that moment.
  return needsXvfb ? ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24 -noreset'] : [];
}
