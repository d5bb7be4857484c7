import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { type ClientKind, expect, type Host, test as base } from './mock.ts';
import { recordsIn, ROOT } from './servers.ts';

/** Every result that a test sees is held to the cap. */
function agentOn(host: Host, home: string) {
  const use = async (tool: string, args: object = {}, options?: object) => {
    const { content, isError } = await host.call(tool, args, options);
    const text: string = content[0].text;
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(8000);
    const [heading, ...rest] = text.split('\n\n');
    const cursor = /cursor (\d+)\.$/.exec(heading!)?.[1];
    const capture = /[Cc]apture (\S+-\d{8}T\d{6}-\w{4})/.exec(text)?.[1] ?? '';
    return { text, isError, heading, body: rest.join('\n\n'), cursor: cursor && Number(cursor), capture };
  };
  return {
    client: host.client,
    use,
    call: (name: string, json?: string, more?: object) => use('call_server', { name, arguments_json: json, ...more }),
    async refusal(tool: string, args?: object) {
      const { text, isError } = await use(tool, args);
      expect(isError, text).toBe(true);
      return text;
    },
    async bodies(tool: string, args: object, from?: number | '') {
      const bodies: string[] = [];
      let cursor = from;
      do {
        const page = await use(tool, { ...args, cursor });
        bodies.push(page.body);
        ({ cursor } = page);
      } while (cursor);
      return bodies;
    },
    records: (capture: string) => recordsIn(path.join(home, 'captures', `${capture}.tapline`)),
  };
}

export const test = base.extend<{
  /** A real client of `tapline mcp ARGS`. */
  agent(args: string[], kind?: ClientKind): Promise<ReturnType<typeof agentOn>>;
  /** Writes the code of a server, and gives its command. */
  write(code: string): string[];
}>({
  agent: ({ host, home }, use) =>
    use(async (args, kind = '2.x modern') => agentOn(await host(kind, ['mcp', ...args]), home)),
  write: ({ scratch }, use) =>
    use((code) => {
      const file = path.join(scratch, 'shop.mjs');
      const shop = pathToFileURL(path.join(ROOT, 'e2e/servers/editable.js'));
      fs.writeFileSync(file, `import fs from 'node:fs';\nimport { serveShop } from '${shop}';\n${code}\n`);
      return [process.execPath, file];
    }),
});

export const launchedIn = (records: any[]): number => records.findLast(({ event }) => event === 'launch').data.pid;

export { expect };
