import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { read, serversIn } from '../../e2e/support/configs.ts';
import { editDiff, type EntryInFile, withTap, withTapUndone } from './tap-edit.ts';

const launch = {
  command: 'C:\\Tap line\\tapline.exe',
  args: ['/opt/cli.cjs', 'tap', '--name', 'a', '--host', 'H'],
  env: { ELECTRON_RUN_AS_NODE: '1', TAPLINE_HOME: '/data' },
};

const entryIn = (text: string, name = 'a'): EntryInFile => ({ ...read(text).written!.get(name)!, text });
const tap = (text: string, name?: string) => withTap(entryIn(text, name), launch);
const undo = (text: string, original: string, name?: string) =>
  withTapUndone(entryIn(text, name), entryIn(original, name).entry);

function expectRoundTrip(text: string) {
  const tapped = tap(text);
  const { command, env } = entryIn(tapped).entry as any;
  expect(command.path ?? command).toBe(launch.command);
  expect(command.env ?? env).toMatchObject(launch.env);
  expect(serversIn(tapped)).toEqual(serversIn(text));
  expect(undo(tapped, text)).toBe(text);
}

describe('a tap in a config', () => {
  it('follows the layout, and moves the command as it was written', () => {
    const config = (command: string, args: string, env: string) =>
      `\ufeff{\r\n\t"servers": { "a": {\r\n\t\t"command": ${command}, // why\r\n\t\t"args": [${args}\r\n\t\t\t// first\r\n\t\t\t1.0,\r\n\t\t]${env}\r\n} } }`;
    const words = [...launch.args.map((word) => `"${word}"`), '"--"', '"${env:BIN}\\u002fx"'];
    expect(tap(config(words.at(-1)!, '', ''))).toBe(
      config(
        JSON.stringify(launch.command),
        words.map((word) => `\r\n\t\t\t${word},`).join(''),
        ',\r\n\t\t"env": { "ELECTRON_RUN_AS_NODE": "1", "TAPLINE_HOME": "/data" }',
      ),
    );
  });

  it.each([
    '{"mcpServers":{"a":{"command":"x","args":null,"env":null}}}',
    '{"mcpServers":{"a":{"command":"old"},"a":{"command":"older","command":"x"}}}',
    '{"mcpServers":{"a":{"command":"x","env":{"ELECTRON_RUN_AS_NODE":"1"}}}}',
    '{"context_servers":{"a":{"command":{"path":"x","args":["y"]},"settings":{}}}}',
    '{"projects":{"/project":{"mcpServers":{"a":{"command":"x"}}}}}',
    '{"mcp":{"servers":{"a":{"command":"x"}}}}',
    '{"name":"a","command":"x"}',
    '[mcp_servers.a]\ncommand = "x"',
    `\ufeff[mcp_servers."a"] # c\r\n  command = 'C:\\x' # c\r\n  args = [ # c\r\n 'y',\r\n]\r\n[mcp_servers.a.env] # c\r\nK = "v"\r\n`,
    'n = """\n[mcp_servers.a]\ncommand = "no"\\""""\nd = 1979-05-27 07:32:00\n[[t]]\n[mcp_servers]\na.command = "x"\na . env . K = "v"\n',
    '[mcp_servers]\na = { command = "x", env.K = "#" }\nb = { command = "y" }',
    `[mcp_servers.a.env]\n[mcp_servers.a]\nargs = []\ncommand = '''x'''\n`,
    '[mcp_servers.a]\ncommand = "x"\nenv = {}\n',
  ])('reads as the same server, and is undone to the byte: %j', expectRoundTrip);

  it('is undone to the byte in any layout', () => {
    const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' /* , ] */', ' // , }\n', '\n\n ');
    const between = (marks: string, items: fc.Arbitrary<string[]>) =>
      fc.tuple(items, fc.infiniteStream(gap), fc.boolean()).map(([all, gaps, trails]) => {
        const next = () => gaps.next().value;
        const inside = all.map((item) => next() + item + next()).join(',');
        return marks[0] + inside + (trails && all.length > 0 ? ',' : '') + next() + marks[1];
      });
    const args = between('[]', fc.subarray(['"y"', '"--"', '1.0']));
    const env = between('{}', fc.subarray(['"K": "v"', '"TAPLINE_HOME":"/data"']));
    const members = fc
      .tuple(args, env)
      .chain(([list, map]) => fc.subarray([`"args":${list}`, `"env": ${map}`, '"z":0']))
      .chain((rest) => fc.shuffledSubarray(['"command": "x"', ...rest], { minLength: rest.length + 1 }));
    fc.assert(
      fc.property(between('{}', members), (entry) => expectRoundTrip(`{"mcpServers":{"a":${entry}}}`)),
      { numRuns: 500 },
    );
  });

  it('is never made twice, and two are undone in any order', () => {
    const text = '{"mcpServers":{"a":{"command":"x"},"b":{"command":"y","args":[]}}}';
    expect(() => tap(tap(text))).toThrow('already tapped');
    expect(undo(undo(tap(tap(text), 'b'), text), text, 'b')).toBe(text);
  });

  it('is undone with no backup, after the host has rewritten the file and the user has added to the entry', () => {
    const { a } = JSON.parse(tap('{"mcpServers":{"a":{"command":"x"}}}')).mcpServers;
    const edited = { a: { env: { K: 'v', ...a.env }, args: [...a.args, 'more'], command: a.command } };
    expect(withTapUndone(entryIn(JSON.stringify({ mcpServers: edited }, undefined, 2)))).toBe(
      JSON.stringify({ mcpServers: { a: { env: { K: 'v' }, args: ['more'], command: 'x' } } }, undefined, 2),
    );
  });

  it('is shown with the places of its comments', () => {
    const text = '{"mcpServers":{"a":{\n"command":"x", // why\n"args":[\n"y" /* how */\n]}}}';
    expect(JSON.stringify(editDiff(entryIn(text), entryIn(tap(text))))).toMatch(/\/\/ ….*\/\* … \*\//);
  });

  it.each([
    '{"mcpServers":{"b":{"command":"y","env":{"KEY":"hush0"}},"a":{"command":"x","args":["--token","hush1"],"env":{"API_KEY":"hush2",/* hush3 */"API_KEY":"hush4"}}}}',
    '[mcp_servers.a]\ncommand = "x" # hush0\nargs = ["--token", "hush1"]\n[mcp_servers.a.env]\nAPI_KEY = "hush2"',
  ])('is shown with no secret: %j', (text) => {
    const shown = JSON.stringify(editDiff(entryIn(text), entryIn(tap(text))));
    expect(shown).toContain('[masked:token]');
    expect(shown).toContain('[masked:API_KEY]');
    expect(shown).not.toContain('hush');
  });
});
