/** Distinct secrets to plant, and the search for them in all that Tapline writes. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { mergeTests } from '@playwright/test';
import { echoesOf, framesFor } from '../servers/blabbing.js';
import type { Handler } from './http.ts';
import { test as withMcp } from './mcp.ts';
import { test as withModel } from './models-window.ts';
import { filesUnder, ROOT } from './servers.ts';
import { expect, test as withTap } from './tap.ts';
import type { Ui } from './window.ts';

export const blabbing = (...args: string[]) => [process.execPath, path.join(ROOT, 'e2e/servers/blabbing.js'), ...args];

const coreOf = (name: string) => createHash('sha256').update(name).digest('hex').slice(0, 20);

/** Its core reads the same in JSON and in a URL, so no escape hides it from the search. */
export const canary = (name: string, ending = '') => `canary-${coreOf(name)}${ending}`;

function spellingsOf(name: string) {
  const core = coreOf(name);
  // Any base64 of the core holds one of these.
  const encoded = [0, 1, 2].map((skip) => btoa(core.slice(skip, skip + 18)));
  return [core, ...encoded].flatMap((text) => [Buffer.from(text), Buffer.from(text, 'utf16le')]);
}

/** Those of the named canaries that the content holds. */
export function canariesIn(content: string | Buffer, names: string[]) {
  const bytes = Buffer.from(content);
  return names.filter((name) => spellingsOf(name).some((spelling) => bytes.includes(spelling)));
}

/** Over HTTP it gives away each canary of the request, and of `more`. */
export const blabbingServer =
  (more: string[] = [], headers = {}): Handler =>
  ({ method, message, ...seen }, response) => {
    const basic = atob(/^Basic (.*)/.exec(seen.headers.authorization ?? '')?.[1] ?? '');
    const given = [seen.path, basic, ...Object.values(seen.headers)].join(' ').match(/canary-[^\s&;]+/g) ?? [];
    const frames: string[] = method === 'POST' ? framesFor(message, [...given, ...more].map(echoesOf).join(' ')) : [];
    if (frames.length === 0) return response.writeHead(method === 'POST' ? 202 : 405).end();
    response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
    return response.end(frames.map((frame) => `data: ${frame}\n\n`).join(''));
  };

/** Calls the window's API, as its page does. */
export async function invoke(ui: Ui, method: string, ...args: unknown[]) {
  const answer = await ui.page.evaluate((call) => (globalThis as any).tapline.invoke(...call), [method, args]);
  expect(answer.error, method).toBeUndefined();
  return answer.value;
}

function searchIn(scratch: string) {
  const planted = new Set<string>();
  const texts: [string, string][] = [];
  const env = {
    HOME: scratch,
    XDG_CONFIG_HOME: undefined,
    XDG_CACHE_HOME: undefined,
    TMPDIR: path.join(scratch, 'tmp'),
  };
  fs.mkdirSync(env.TMPDIR);
  return {
    /** Puts the user's home and the temp folder where the search reaches. */
    env,
    /** A file of the user's own, which may hold secrets. */
    plant(name: string, text: string) {
      const file = path.join(scratch, name);
      fs.writeFileSync(file, text);
      planted.add(file);
      return file;
    },
    /** A copy, a log or an export. */
    add(what: string, value: any) {
      texts.push([what, value.stdout === undefined ? JSON.stringify(value) : value.stdout + value.stderr]);
    },
    leaksOf(names: string[]) {
      const files = filesUnder(scratch).filter((file) => !planted.has(file));
      const places = [
        ...texts,
        ...files.map((file) => [file, Buffer.concat([Buffer.from(file), fs.readFileSync(file)])] as const),
      ];
      return places.flatMap(([place, content]) => canariesIn(content, names).map((name) => `${name} in ${place}`));
    },
  };
}

export const test = mergeTests(withTap, withMcp, withModel).extend<{ search: ReturnType<typeof searchIn> }>({
  search: ({ scratch }, use) => use(searchIn(scratch)),
});

export { expect };
