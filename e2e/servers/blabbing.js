// A server that repeats a text wherever a server can put one. It is imported to serve HTTP, or run to serve stdio.
import fs from 'node:fs';
import readline from 'node:readline';

const APP_TYPE = 'text/html;profile=mcp-app';
const APP = `<script>parent.postMessage({ jsonrpc: '2.0', id: 1, method: 'ui/initialize', params: {
  protocolVersion: '2026-01-26', appInfo: { name: 'own', version: '1' }, appCapabilities: {} } }, '*');
  onmessage = ({ data }) => data.id === 1 && parent.postMessage({ jsonrpc: '2.0', method: 'ui/notifications/initialized' }, '*');
</script>`;

/** Plain, in JSON, in a URL, and in base64 at each of its three offsets. */
export const echoesOf = (text) =>
  [text, JSON.stringify({ text }), encodeURIComponent(text)]
    .concat(['', 'u', 'u:'].map((before) => Buffer.from(before + text).toString('base64')))
    .join(' ');

const stackOf = (text) => `Error: ${text}\n    at connect (/srv/db.js:12:5)\n    at main (/srv/index.js:3:1)`;

function toolsOf(text) {
  const inputSchema = {
    type: 'object',
    properties: {
      text: { type: 'string', description: text },
      pick: { type: 'string', title: text, enum: [text], default: text },
    },
  };
  const tool = (name, more) => ({ name, description: text, inputSchema, annotations: { readOnlyHint: true }, ...more });
  return [
    ...['say', 'fail', 'throw', 'ask'].map((name) => tool(name)),
    tool('show', { _meta: { ui: { resourceUri: 'ui://page' } } }),
    tool(`named ${text}`, { title: text }),
  ];
}

function resultOf({ method, params = {} }, text) {
  const content = { type: 'text', text };
  const about = { name: 'about', title: text, description: text };
  if (params.uri === 'ui://page') return { contents: [{ uri: params.uri, mimeType: APP_TYPE, text: APP }] };
  if (params.name === 'fail') return { isError: true, content: [{ type: 'text', text: stackOf(text) }] };
  if (params.name === 'throw') return undefined;
  return {
    initialize: {
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {}, resources: {}, prompts: {}, logging: {} },
      serverInfo: { name: `blabbing ${text}`, version: text },
      instructions: text,
    },
    ping: {},
    'logging/setLevel': {},
    'tools/list': { tools: toolsOf(text) },
    'tools/call': {
      content: [content, { type: 'resource_link', uri: `x-test://${text}`, name: text }],
      structuredContent: { [text]: text },
    },
    'resources/list': { resources: [{ ...about, uri: 'notes://about' }] },
    'resources/templates/list': { resourceTemplates: [{ ...about, uriTemplate: 'notes://{id}' }] },
    'resources/read': {
      contents: ['text/html', 'text/markdown', 'image/svg+xml'].map((mimeType) => ({
        uri: params.uri,
        mimeType,
        text,
      })),
    },
    'prompts/list': { prompts: [{ ...about, arguments: [{ name: 'topic', description: text }] }] },
    'prompts/get': { description: text, messages: [{ role: 'user', content }] },
  }[method];
}

/** All that it sends for a message. The reply is last. */
export function framesFor(message, text) {
  const { id, method, params } = message;
  if (id === undefined || !method) return [];
  const result = resultOf(message, text);
  const progressToken = params?._meta?.progressToken;
  const requestedSchema = { type: 'object', properties: { answer: { type: 'string', description: text } } };
  return [
    method === 'tools/call' && {
      method: 'notifications/message',
      params: { level: 'error', logger: text, data: text },
    },
    progressToken && { method: 'notifications/progress', params: { progressToken, progress: 1, message: text } },
    params?.name === 'ask' && {
      id: `${id}?`,
      method: 'elicitation/create',
      params: { message: text, requestedSchema },
    },
    result
      ? { id, result }
      : { id, error: { code: method === 'tools/call' ? -32603 : -32601, message: text, data: stackOf(text) } },
  ].flatMap((frame) => (frame ? [JSON.stringify({ jsonrpc: '2.0', ...frame })] : []));
}

// With BLAB_FILE it says what that file holds. Otherwise it gives away each canary that it was given.
if (process.argv[1]?.endsWith('blabbing.js')) {
  const given = [...process.argv, ...Object.values(process.env)].join(' ').match(/canary-[^\s@]+/g) ?? [];
  const text = process.env.BLAB_FILE ? fs.readFileSync(process.env.BLAB_FILE, 'utf8') : given.map(echoesOf).join(' ');
  console.error(stackOf(text));
  console.log(`Starting with ${text}`);
  if (process.argv.includes('--crash')) process.exit(1);
  for await (const line of readline.createInterface(process.stdin))
    for (const frame of framesFor(JSON.parse(line), text)) console.log(frame);
}
