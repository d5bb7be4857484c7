import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = path.join(ROOT, 'out/main/cli.cjs');

const node =
  (script: string) =>
  (...args: string[]) => [process.execPath, path.join(ROOT, script), ...args];

export const faulty = node('e2e/servers/faulty.js');
export const modern = node('e2e/servers/modern.js');
export const tasks = node('e2e/servers/tasks.js');
export const everything = node('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
export const filesystem = node('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

/** A server of the given tools. Writing them again changes what it lists after a restart. */
export function listed(folder: string, tools: object[]) {
  const file = path.join(folder, 'tools.json');
  fs.writeFileSync(file, JSON.stringify(tools.map((tool) => Object.assign({ inputSchema: { type: 'object' } }, tool))));
  return node('e2e/servers/listed.js')(file);
}

/** A process that has ended, but that nobody has reaped, does not count. */
export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The processes of `faulty --family FILE`. */
export const familyIn = (file: string) =>
  fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split('\n').map(Number) : [];

export const recordsIn = (file: string) =>
  fs
    .readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line));

export function filesUnder(folder: string) {
  return (fs.readdirSync(folder, { recursive: true }) as string[])
    .map((name) => path.join(folder, name))
    .filter((file) => fs.lstatSync(file).isFile());
}
