import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test as base } from './http.ts';
import { CLI, recordsIn } from './servers.ts';

export const tapped = (server: string[], ...flags: string[]) => [CLI, 'tap', ...flags, '--', ...server];
export const script = (source: string) => [process.execPath, '-e', source];
export const capturesIn = (home: string) =>
  fs.readdirSync(path.join(home, 'captures')).map((name) => path.join(home, 'captures', name));

interface HttpTap {
  url: string;
  origin: string;
  file: string;
  /** Gives the records. */
  stop(): Promise<any[]>;
}

export const test = base.extend<{ tapUrl(url: string, ...flags: string[]): Promise<HttpTap> }>({
  tapUrl: async ({ cli, scratch }, use) => {
    const children: ChildProcess[] = [];
    await use(async (upstream, ...flags) => {
      const file = path.join(scratch, `tap-${children.length}.tapline`);
      const { child, output, done } = cli.start([
        'tap',
        '--listen',
        '0',
        '--url',
        upstream,
        '--record',
        file,
        ...flags,
      ]);
      children.push(child);
      await expect.poll(() => output.stderr, { intervals: [20] }).toMatch(/Listening on \S+\n/);
      const url = /Listening on (\S+)/.exec(output.stderr)![1]!;
      const stop = async () => {
        child.kill();
        const { stdout, stderr } = await done;
        expect([stdout, stderr.replace(/^tapline: (?:Listening on|Recording to) .*\n/gm, '')]).toEqual(['', '']);
        return recordsIn(file);
      };
      return { url, origin: new URL(url).origin, file, stop };
    });
    for (const child of children) child.kill();
  },
});

export { expect };
