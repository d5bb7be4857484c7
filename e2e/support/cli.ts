import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { CLI, recordsIn } from './servers.ts';
import { test as base } from './window.ts';

export interface RunOptions {
  env?: Record<string, string | undefined>;
}

/** The built command line, run in the scratch folder with a data folder of its own. */
export const test = base.extend<{ cli: ReturnType<typeof commandLine> }>({
  cli: ({ scratch, home }, use) => use(commandLine(scratch, home)),
});

function commandLine(cwd: string, home: string) {
  const start = (args: string[], { env }: RunOptions = {}) => {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, TAPLINE_HOME: home, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const done = once(child, 'close').then(([code]) => ({
      ...output,
      code: code as number,
      get json() {
        return JSON.parse(output.stdout);
      },
    }));
    return { child, output, done };
  };
  let runs = 0;
  return {
    start,
    run: (args: string[], options?: RunOptions) => start(args, options).done,
    /** Runs against a server with --json, and records it. */
    async against(server: string[] | string, args: string[], options?: RunOptions) {
      const file = path.join(cwd, `run-${++runs}.tapline`);
      const target = typeof server === 'string' ? ['--url', server] : ['--', ...server];
      const result = await start([...args, '--json', '--record', file, ...target], options).done;
      return Object.assign(result, { file, records: recordsIn(file) });
    },
  };
}

export const textOf = (result: { json: any }) => result.json.content[0].text;
export const sentIn = (records: any[]) =>
  records.filter(({ from, kind }) => from === 'client' && kind === 'frame').map(({ raw }) => JSON.parse(raw));
export const eventsIn = (records: any[], name: string) => records.filter(({ event }) => event === name);

export { expect } from '@playwright/test';
