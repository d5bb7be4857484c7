import { describe, expect, it } from 'vitest';
import { frame, overRecords } from '../../../e2e/support/rules.ts';
import { META, MODERN_REVISION } from '../../protocol/revisions.ts';
import { WIRE_RULES } from './wire-rules.ts';

const ask = (method: string, params: object = {}, id = 1) => frame('client', { id, method, params });
const reply = (result: unknown, id = 1) => frame('server', { id, result });
const refuse = (code: number, data?: object) => frame('server', { id: 1, error: { code, message: 'No', data } });
const notify = (method: string, params: object = {}) => frame('server', { method, params });
const event = (name: string, data: object = {}) => ({
  from: 'tapline',
  kind: 'event',
  event: name,
  raw: 'Gone.',
  data,
});
const answered = (method: string, result: unknown, params = {}) => [ask(method, params), reply(result)];
const hello = { protocolVersion: '2025-11-25', capabilities: {}, serverInfo: { name: 'demo', version: '1' } };
const initialized = frame('client', { method: 'notifications/initialized' });
const opening = (server = {}, client = {}) => [
  ...answered('initialize', { ...hello, capabilities: server }, { capabilities: client }),
  initialized,
];
const roots = frame('server', { id: 9, method: 'roots/list' });
const called = (result: object, args: object = { n: 1 }) =>
  answered('tools/call', { content: [], ...result }, { name: 'count', arguments: args });
const slow = ask('tools/call', { name: 'slow', _meta: { progressToken: 7 } });
const progress = (value: unknown, progressToken: unknown = 7) =>
  notify('notifications/progress', { progressToken, progress: value });
const task = { taskId: 't', status: 'working' };
const posted = (sent: object, status: number, headers = 'Content-Type: application/json', ...rest: object[]) =>
  [
    sent,
    { from: 'server', kind: 'http', part: 'head', raw: `HTTP/1.1 ${status}\r\n${headers}`, data: { status } },
    ...rest,
  ].map((record) => ({ ...record, exchange: 1 }));
const page = (cursor: string | undefined, nextCursor: unknown) =>
  answered('prompts/list', { prompts: [], nextCursor }, { cursor });
const rawResult = (json: string) => [
  ask('x/y'),
  { from: 'server', kind: 'frame', raw: `{"jsonrpc":"2.0","id":1,"result":${json}}` },
];
const counted = { structuredContent: { n: 1 } };
const schema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const tools = [
  { name: 'count', inputSchema: schema, outputSchema: schema },
  { name: 'match', outputSchema: { properties: { text: { pattern: '^(a+)+b$' } } } },
];
const matched = (text: string) =>
  answered('tools/call', { content: [], structuredContent: { text } }, { name: 'match' });
const LEGACY = '2025-11-25';

const run = (records: object[], revision: string = MODERN_REVISION) =>
  overRecords(WIRE_RULES, records, { revision, tools });
const needsRoots = (declared: object) =>
  answered(
    'tools/call',
    { resultType: 'input_required', inputRequests: { a: { method: 'roots/list' } } },
    { _meta: { [META.clientCapabilities]: declared } },
  );

/** A rule, records that break it alone, a near miss that breaks none, and the revision if it is not the newest. */
const CASES: [string, object[], object[], string?][] = [
  ['timeout', [slow, event('timeout', { id: '1' })], [ask('server/discover'), event('timeout', { id: '1' })]],
  ['unanswered', [slow, event('unanswered', { id: '1' })], [slow, event('unanswered', { id: '1', cancelled: true })]],
  ['unanswered', [slow, event('unanswered', { id: '1' })], [slow, event('close'), event('unanswered', { id: '1' })]],
  ['reserved-error-code', [slow, refuse(-32002)], [slow, refuse(-32001)]],
  ['error-data', [slow, refuse(-32022)], [slow, refuse(-32022, { supported: [], requested: 'x' })]],
  ['client-before-handshake', [slow], [ask('server/discover'), refuse(-32601), ...opening(), slow], LEGACY],
  ['client-before-handshake', [...opening(), { ...slow, conn: 2 }], [ask('ping')], LEGACY],
  ['server-before-handshake', [roots], [...opening({}, { roots: {} }), roots], LEGACY],
  ['unknown-revision', answered('initialize', { ...hello, protocolVersion: '1.0' }), opening(), LEGACY],
  ['undeclared-feature', [...opening(), ...called(counted)], [...opening({ tools: {} }), ...called(counted)], LEGACY],
  [
    'undeclared-feature',
    [...opening(), notify('notifications/message')],
    [...opening({ logging: {} }), notify('notifications/message')],
    LEGACY,
  ],
  [
    'undeclared-notification',
    [...opening({ tools: {} }), notify('notifications/tools/list_changed')],
    [...opening({ tools: { listChanged: true } }), notify('notifications/tools/list_changed')],
    LEGACY,
  ],
  ['client-lacks-capability', [...opening(), roots], [...opening({}, { roots: {} }), roots], LEGACY],
  ['client-lacks-capability', needsRoots({}), needsRoots({ roots: {} })],
  ['client-lacks-capability-early', [...opening(), roots], [...opening({}, { roots: {} }), roots], '2025-03-26'],
  [
    'server-lacks-capability',
    [...opening(), slow, refuse(-32601)],
    [...opening({ tools: {} }), slow, refuse(-32602)],
    LEGACY,
  ],
  ['server-request', [roots], needsRoots({ roots: {} })],
  [
    'input-required',
    called({ resultType: 'input_required' }),
    called({ resultType: 'input_required', requestState: 's' }),
  ],
  ['initialize-result', answered('initialize', { ...hello, serverInfo: { name: 'x' } }), opening(), LEGACY],
  ['discover-result', answered('server/discover', { supportedVersions: [] }), answered('server/discover', {})],
  [
    'list-result',
    answered('resources/list', { resources: [{ name: 'a' }] }),
    answered('resources/list', { resources: [{ name: 'a', uri: 'a:b' }] }),
  ],
  [
    'tool-result',
    called({ ...counted, content: [{ type: 'text', text: 1 }] }),
    called({ ...counted, content: [{ type: 'text', text: '' }] }),
  ],
  [
    'tool-result',
    called({ ...counted, content: [{ type: 'image', mimeType: 'image/png', data: 'data:image/png;base64,AA==' }] }),
    called({ ...counted, content: [{ type: 'image', mimeType: 'image/png', data: 'AA==' }] }),
  ],
  [
    'tool-result',
    [...opening({ tools: {} }), ...called({ content: [{ type: 'resource_link', uri: 'a:b', name: 'a' }] })],
    [...opening({ tools: {} }), ...called({})],
    '2025-03-26',
  ],
  [
    'resource-result',
    answered('resources/read', { contents: [{ uri: 'a:b' }] }),
    answered('resources/read', { contents: [{ uri: 'a:b', blob: '' }] }),
  ],
  [
    'prompt-result',
    answered('prompts/get', { messages: [{ role: 'system', content: { type: 'text', text: '' } }] }),
    answered('prompts/get', { messages: [{ role: 'user', content: { type: 'text', text: '' } }] }),
  ],
  ['cursor-type', page(undefined, null), page(undefined, '')],
  [
    'repeated-cursor',
    [...page(undefined, 'a'), ...page('a', 'b'), ...page('b', 'a')],
    [...page(undefined, 'a'), ...page('a', 'b'), ...page('a', 'b'), ...page(undefined, 'a')],
  ],
  ['paged-tools', answered('tools/list', { tools, nextCursor: 'a' }), answered('tools/list', { tools })],
  ['progress-token', [slow, progress(1, '7')], [slow, progress(1)]],
  ['progress-value', [slow, progress(1), progress(1)], [slow, progress(0), progress(0.5)]],
  [
    'progress-after-reply',
    [slow, reply({ content: [] }), progress(1)],
    [slow, reply({ resultType: 'task', ...task }), progress(1)],
  ],
  [
    'client-progress',
    [{ ...progress(1), from: 'client' }],
    [
      ...opening(),
      frame('server', { id: 9, method: 'ping', params: { _meta: { progressToken: 7 } } }),
      { ...progress(1), from: 'client' },
    ],
    LEGACY,
  ],
  ['http-accepted', posted(initialized, 200), posted(initialized, 202), LEGACY],
  [
    'http-accepted',
    posted(initialized, 204),
    [event('connect', { transport: 'sse' }), ...posted(initialized, 200)],
    LEGACY,
  ],
  [
    'http-content-type',
    posted(slow, 200, 'Content-Type: text/plain'),
    posted(slow, 200, 'content-type: Application/JSON; charset=utf-8'),
  ],
  [
    'http-session-id',
    posted(initialized, 202, 'Mcp-Session-Id: a b'),
    posted(initialized, 202, 'Mcp-Session-Id: a~b'),
    LEGACY,
  ],
  [
    'http-error-status',
    posted(ask('x/y'), 200, undefined, refuse(-32601)),
    posted(ask('x/y'), 404, undefined, refuse(-32601)),
  ],
  ['unknown-method', posted(ask('x/y'), 200, undefined, reply({})), answered('x/y', {})],
  ['missing-structured-content', called({}), called({ isError: true })],
  [
    'missing-structured-content',
    [...opening({ tools: {} }), ...called({ task }), ...answered('tasks/result', { content: [] }, task)],
    [...opening({ tools: {} }), ...called({ task })],
    LEGACY,
  ],
  [
    'output-mismatch',
    called({ structuredContent: { n: 'one' } }),
    called({ structuredContent: { n: 'one' }, isError: true }),
  ],
  [
    'list-unanswered',
    [ask('tools/list'), event('timeout', { id: '1' })],
    [ask('tools/list'), event('close'), event('unanswered', { id: '1' })],
  ],
  ['slow-schema', matched('a'.repeat(90)), matched('aab')],
  ['accepted-invalid-arguments', called(counted, {}), called({ isError: true }, {})],
  [
    'rounded-integer',
    rawResult('{"n":9007199254740993}'),
    rawResult(String.raw`{"n":"\":9007199254740993","m":0.12345678901234567891,"k":9007199254740991}`),
  ],
];

describe('wire rules', () => {
  it.each(CASES.map(([name, fires, nearMiss, revision]) => ({ name, fires, nearMiss, revision })))(
    '$name',
    ({ name, fires, nearMiss, revision }) => {
      expect(run(fires, revision).map(({ rule }) => rule)).toEqual([`wire/${name}`]);
      expect(run(nearMiss, revision)).toEqual([]);
    },
  );

  it('has a case for every rule', () => {
    expect(new Set(CASES.map(([name]) => `wire/${name}`))).toEqual(new Set(WIRE_RULES.rules.map(({ id }) => id)));
  });

  it('points at a rounded integer', () => {
    const [found] = run(rawResult('{"a":[1,{"x":"[,"},{"b/c":-12345678901234567891}]}'));
    expect(found?.pointer).toBe('/result/a/2/b~1c');
  });

  it('survives a wrong value in any field', () => {
    const methods = 'initialize server/discover tools/list prompts/list tools/call resources/read prompts/get'.split(
      ' ',
    );
    const fields =
      'capabilities serverInfo tools prompts content contents messages nextCursor inputRequests task _meta name cursor arguments structuredContent'.split(
        ' ',
      );
    for (const odd of [null, 1, 'x', [null, [], { type: { toString: 1 } }], { toString: 1 }]) {
      const body = Object.fromEntries(fields.map((field) => [field, odd]));
      const records = methods.flatMap((method) => [
        ...answered(method, body, body),
        ...answered(method, odd),
        progress(odd, odd),
      ]);
      for (const revision of [LEGACY, MODERN_REVISION]) expect(() => run(records, revision)).not.toThrow();
    }
  });
});
