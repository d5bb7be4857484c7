/** One server, written on three SDKs, so that all meet the same checks. */
import { pathToFileURL } from 'node:url';
import { expect, sentIn, textOf } from '../e2e/support/cli.ts';
import { go, java, python } from './sdks.ts';
import { namesOf, receivedIn, test, type Transport, transportIn } from './support.ts';

const MODERN = '2026-07-28';
const LEGACY = '2025-11-25';
const LARGEST_INT64 = '9223372036854775807';

const SERVERS = {
  'Python 2': () => python('python2', 'depot.py'),
  Java: java,
  Go: go,
  'Go, stateless': () => [...go(), '-stateless'],
};

const CASES: [sdk: keyof typeof SERVERS, transport: Transport, asked: string, agreed: string][] = [
  ['Python 2', 'stdio', 'auto', MODERN],
  ['Python 2', 'stdio', LEGACY, LEGACY],
  ['Python 2', 'Streamable HTTP', 'auto', MODERN],
  ['Python 2', 'Streamable HTTP', LEGACY, LEGACY],
  ['Java', 'stdio', 'auto', LEGACY],
  ['Java', 'Streamable HTTP', 'auto', LEGACY],
  ['Go', 'stdio', 'auto', MODERN],
  ['Go', 'stdio', LEGACY, LEGACY],
  ['Go', 'Streamable HTTP', 'auto', LEGACY],
  ['Go, stateless', 'Streamable HTTP', 'auto', MODERN],
];

for (const [sdk, transport, asked, agreed] of CASES) {
  test(`${sdk} on ${transport}, protocol ${asked}: depot`, async ({ cli, serve, scratch }) => {
    const command = SERVERS[sdk]();
    const server = transport === 'stdio' ? command : (await serve(command)).url;
    const tapline = async (code: number, ...args: string[]): ReturnType<typeof cli.against> => {
      const result = await cli.against(server, [...args, '--protocol', asked]);
      expect(result.code, `tapline ${args.join(' ')}\n${result.stdout}${result.stderr}`).toBe(code);
      return result;
    };

    const { json, records } = await tapline(0, 'list');
    expect([json.protocolVersion, json.serverInfo.name, transportIn(records)]).toEqual([agreed, 'depot', transport]);
    expect(namesOf(json.tools)).toEqual(expect.arrayContaining(['count', 'dispatch', 'track']));

    // Matched as text, since JSON.parse would round it.
    expect((await tapline(0, 'call', 'track', `id=${LARGEST_INT64}`)).stdout).toMatch(
      new RegExp(`"id": ?${LARGEST_INT64}\\b`),
    );
    expect(textOf(await tapline(1, 'call', 'track', 'id=-1'))).toContain('No such parcel');

    if (sdk === 'Go' && transport === 'Streamable HTTP') {
      // With sessions, this SDK refuses an unknown method in plain text, so there is no JSON-RPC error to print.
      expect((await tapline(3, 'send', 'depot/unknown')).stderr).toMatch(/HTTP 400[^]*"depot\/unknown" unsupported/);
    } else {
      expect((await tapline(1, 'send', 'depot/unknown')).json.error.code).toBe(-32601);
    }

    const counted = await tapline(0, 'call', 'count', 'shelves=3');
    expect([textOf(counted), counted.stderr]).toEqual(['Counted 3 shelves', expect.stringContaining('shelf 1')]);
    expect(receivedIn(counted.records, 'notifications/progress')).toMatchObject(
      [1, 2, 3].map((progress) => ({ progress, total: 3 })),
    );

    const sent = await tapline(0, 'call', 'dispatch', '--elicit', '{"city":"Tromsø"}');
    expect(textOf(sent)).toBe('Sent to Tromsø');
    expect({
      calls: sentIn(sent.records).filter(({ method }) => method === 'tools/call').length,
      serverRequests: receivedIn(sent.records, 'elicitation/create').length,
    }).toEqual(agreed === MODERN ? { calls: 2, serverRequests: 0 } : { calls: 1, serverRequests: 1 });
    expect(textOf(await tapline(0, 'call', 'dispatch', '--elicit', 'decline'))).toBe('Held: decline');

    if (sdk === 'Python 2') {
      const label = await tapline(0, 'call', 'label', '--sample', 'Fragile', '--root', scratch);
      expect(textOf(label)).toBe(`Fragile in ${pathToFileURL(scratch)}`);
    }
  });
}
