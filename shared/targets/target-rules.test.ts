import { describe, expect, test } from 'vitest';
import { type Fired, frame, overRecords, overTools } from '../../e2e/support/rules.ts';
import { toolOf } from '../rules/tool.ts';
import { asSeenBy } from './as-seen.ts';
import { TARGET_IDS } from './ids.ts';
import { TARGET_RULES } from './target-rules.ts';

const text = { type: 'string' };
const closed = (properties: object, rest: object = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
  ...rest,
});
const tool = (rest: object = {}) => ({ name: 'read', description: 'Reads.', inputSchema: closed({}), ...rest });
const withTool = (rest: object) => overTools(TARGET_RULES, [tool(rest)]);
const withSchema = (inputSchema: object) => withTool({ inputSchema });
const withValue = (schema: unknown) => withSchema(closed({ p: schema }));
const named = (...names: string[]) =>
  overTools(
    TARGET_RULES,
    names.map((name) => tool({ name })),
  );
const names = (count: number) => Array.from({ length: count }, (_, index) => `n${index}`);
const optional = (count: number) =>
  withSchema(closed(Object.fromEntries(names(count).map((name) => [name, text])), { required: [] }));
const nested = (depth: number): object => (depth === 0 ? text : closed({ p: nested(depth - 1) }));
const referring = (to: object) =>
  withSchema(closed({ p: { $ref: '#/$defs/a' }, q: { $ref: '#/$defs/a' } }, { $defs: { a: to } }));

const exchange = (method: string, result: object, t = 1) => [
  frame('client', { id: 1, method, params: { name: 'read' } }, { t: 0 }),
  frame('server', { id: 1, result }, { t }),
];
const launch = { from: 'tapline', kind: 'event', event: 'launch', t: 0 };
const started = (ms: number, method = 'initialize') => overRecords(TARGET_RULES, [launch, ...exchange(method, {}, ms)]);
const called = (result: object, ms = 1, tools: object[] = []) =>
  overRecords(TARGET_RULES, exchange('tools/call', result, ms), { tools });
const listed = (result: object) => overRecords(TARGET_RULES, exchange('tools/list', result));
const at = (url: string) => overRecords(TARGET_RULES, exchange('ping', {}), { target: { transport: 'http', url } });
const saying = (said: string, structuredContent?: object) => ({
  content: [{ type: 'text', text: said }],
  structuredContent,
});
const only = (rule: string, fired: Fired[]) => fired.filter((found) => found.rule === `target/${rule}`);
const targetsOf = (rule: string, fired: Fired[]) => only(rule, fired).flatMap((found) => found.targets);

const CASES: Record<string, [target: string, fires: Fired[], nearMiss: Fired[]]> = {
  'name-characters': ['anthropic', named('files.read'), named('files_read')],
  'name-length': ['cursor', named('a'.repeat(56)), named('a'.repeat(54))],
  'name-collision': ['codex', named('a-b', 'a_b'), named('ab', 'a_b')],
  'description-cut': [
    'claude-code',
    withTool({ description: 'a'.repeat(4097) }),
    withTool({ description: 'a'.repeat(4096) }),
  ],
  'empty-description': ['bedrock', withTool({ description: '' }), withTool({ description: undefined })],
  'tool-count': ['anthropic-strict', named(...names(21)), named(...names(20))],
  'strict-totals': ['anthropic-strict', optional(25), optional(24)],
  'root-type': ['gemini', withSchema({ properties: {} }), withSchema({ type: 'object' })],
  'root-union': ['anthropic', withSchema(closed({}, { oneOf: [closed({})] })), withValue({ oneOf: [text] })],
  'root-properties': ['openai', withSchema({ type: 'object' }), withValue({ type: 'object' })],
  'property-name': ['claude-code', withSchema(closed({ 'a[]': text })), withValue(closed({ 'a[]': text }))],
  'invalid-dialect': [
    'anthropic',
    withValue({ type: 'array', items: [text] }),
    withValue({ type: 'array', prefixItems: [text] }),
  ],
  'array-items': ['vscode', withValue({ type: 'array' }), withValue({ type: 'array', items: {} })],
  'missing-type': ['gemini-cli', withValue({ enum: ['a'] }), withValue({ const: 'a' })],
  'type-list': ['cursor', withValue({ type: ['null', 'string'] }), withValue({ type: ['string'] })],
  'pattern-syntax': [
    'openai',
    withValue({ ...text, pattern: '^(?!a)' }),
    withValue({ ...text, pattern: '\\(?!a[(?=]\\\\b(?<n>a)' }),
  ],
  'strict-keyword': [
    'anthropic-strict',
    withValue({ type: 'array', minItems: 2 }),
    withSchema(closed({ minimum: { type: 'array', minItems: 1 } })),
  ],
  'strict-format': ['openai-strict', withValue({ ...text, format: 'uri' }), withValue({ ...text, format: 'uuid' })],
  'open-object': ['openai-strict', withValue({ type: 'object' }), withValue(closed({}))],
  'optional-property': ['openai-strict', optional(1), withValue({ type: ['string', 'null'] })],
  'undeclared-required': ['vscode', withSchema(closed({}, { required: ['a'] })), withValue(text)],
  recursion: ['gemini', referring(closed({ next: { $ref: '#/$defs/a' } })), referring(text)],
  'schema-size': ['openai-strict', withSchema(nested(11)), withSchema(nested(10))],
  'lost-keywords': ['codex', withValue({ ...text, default: 'a' }), withValue({ ...text, title: 'P', default: null })],
  'schema-reduced': [
    'codex',
    withValue({ ...text, description: 'é'.repeat(2500) }),
    withValue({ ...text, title: 'a'.repeat(6000) }),
  ],
  'output-dialect': [
    'claude-desktop',
    withTool({ outputSchema: { $schema: 'http://json-schema.org/draft-07/schema#' } }),
    withSchema(closed({}, { $schema: 'http://json-schema.org/draft-07/schema#' })),
  ],
  'start-time': ['codex', started(15_000), started(10_000)],
  'call-time': ['codex', called({}, 90_000), called({}, 60_000)],
  'result-size': ['gemini-cli', called(saying('a'.repeat(40_001))), called(saying('a'.repeat(40_000)))],
  'hidden-text': [
    'claude-code',
    called(saying('the answer', { ok: true })),
    called(saying('{ "ok": true }', { ok: true })),
  ],
  'no-content': ['cursor', called({ content: [], structuredContent: {} }), called({ content: [] })],
  'paged-tools': ['claude-code', listed({ tools: [], nextCursor: '2' }), listed({ tools: [] })],
  'private-address': ['claude-desktop', at('https://172.16.0.1/mcp'), at('https://10.example.com/mcp')],
};

describe('each rule', () => {
  test('has a case', () => {
    expect(Object.keys(CASES).map((name) => `target/${name}`)).toEqual(TARGET_RULES.rules.map(({ id }) => id));
  });

  test.each(Object.entries(CASES))('%s fires, and spares a near miss', (rule, [target, fires, nearMiss]) => {
    const targets = targetsOf(rule, fires);
    expect(targets).toContain(target);
    expect(targets).toEqual([...new Set(targets)]);
    expect(only(rule, fires).every((found) => found.effect && (!found.tool || found.pointer !== undefined))).toBe(true);
    expect(only(rule, nearMiss)).toEqual([]);
  });
});

test('a plain tool passes everywhere', () => expect(withValue(text)).toEqual([]));

test('repeats in a tool are counted, at the first place', () => {
  expect(optional(3)).toMatchObject([
    { pointer: '/inputSchema/properties/n0', message: expect.stringContaining('2 other cases') },
  ]);
});

test('a long name is shown as each host builds it', () => {
  const fired = overTools(TARGET_RULES, [tool({ name: 'a'.repeat(50) })], { serverName: 's'.repeat(20) });
  expect(targetsOf('name-length', fired).toSorted()).toEqual(['cursor', 'gemini-cli', 'vscode']);
  expect(fired.find((found) => found.targets!.includes('vscode'))!.message).toContain(
    `"mcp_${'s'.repeat(13)}_${'a'.repeat(50)}" (68 characters)`,
  );
});

test('a loop through an optional property troubles strict mode alone', () => {
  expect(targetsOf('recursion', withSchema(closed({ p: { $ref: '#' } }, { required: [] })))).toEqual([
    'anthropic-strict',
  ]);
});

test('a loop through an anchor is found as one through a pointer is', () => {
  const node = closed({ next: { $ref: '#node' } }, { $anchor: 'node' });
  expect(targetsOf('recursion', referring(node))).toEqual(['anthropic-strict', 'gemini', 'gemini-cli']);
});

test('draft-07 does not look inside $defs', () => {
  expect(targetsOf('invalid-dialect', withValue({ type: 'text' }))).toContain('vscode');
  expect(targetsOf('invalid-dialect', referring({ type: 'text' }))).not.toContain('vscode');
});

test('a limit that only older versions have is doubtful', () => {
  expect(started(15_000, 'server/discover')).toMatchObject([{ targets: ['codex'], isDoubtful: true }]);
  expect(started(31_000)[0]).toMatchObject({ targets: ['claude-code'], isDoubtful: false });
});

test('a tool can ask Claude Code for larger results', () => {
  const large = saying('a'.repeat(60_000));
  expect(targetsOf('result-size', called(large))).toContain('claude-code');
  const asking = tool({ _meta: { 'anthropic/maxResultSizeChars': 70_000 } });
  expect(targetsOf('result-size', called(large, 1, [asking]))).toEqual(['gemini-cli']);
});

test('text that structuredContent wraps is not hidden', () =>
  expect(called(saying('a\nb', { result: 'a\nb' }))).toEqual([]));

test('a slow tool is reported once', () => {
  const call = exchange('tools/call', {}, 90_000);
  expect(overRecords(TARGET_RULES, [...call, ...call])).toHaveLength(1);
});

test('malformed and deep tools are checked and shown without throwing', () => {
  const keywords = 'type properties required items enum const anyOf allOf $ref $defs $schema pattern format'.split(' ');
  const junk = [null, 1, '#/%', [null, 1, []], { a: null }].map((held) =>
    Object.fromEntries(keywords.map((key) => [key, held])),
  );
  const deep = `${'{"type":"object","$ref":"#","properties":{"p":'.repeat(5000)}{}${'}}'.repeat(5000)}`;
  const tools = [
    null,
    3,
    [],
    {},
    { name: 1, inputSchema: 'a' },
    ...junk.flatMap((schema) => [tool({ inputSchema: schema }), tool({ inputSchema: closed({ p: schema }) })]),
  ]
    .map((entry) => JSON.stringify(entry))
    .concat(`{"name":"deep","inputSchema":${deep}}`)
    .map(toolOf);
  const catalog = { tools, serverName: 'demo' };
  expect(() => TARGET_RULES.checkCatalog!(catalog, () => {})).not.toThrow();
  for (const target of TARGET_IDS)
    for (const each of tools) expect(JSON.parse(asSeenBy(target, each, catalog))).toHaveProperty('inputSchema');
});
