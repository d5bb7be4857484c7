// A server of small MCP Apps. Its first argument is the origin that `declared` may reach.
import readline from 'node:readline';

const MIME_TYPE = 'text/html;profile=mcp-app';
const allowed = process.argv[2];
const modern = process.argv.includes('--modern') && { resultType: 'complete' };

// The tests drive it through `ask`, `tell` and `heard`.
const PAGE = `<!doctype html><h1>Own app</h1><script>
  const heard = [];
  const waiting = new Map();
  const tell = (method, params, id) => parent.postMessage({ jsonrpc: '2.0', id, method, params }, '*');
  const ask = (method, params) =>
    new Promise((resolve) => tell(method, params, waiting.set(waiting.size, resolve).size - 1));
  Object.assign(window, { heard, tell, ask });
  addEventListener('message', ({ data }) => {
    if (!data.method) return waiting.get(data.id)(data.result ?? data.error);
    heard.push(data);
    if (data.method === 'ui/resource-teardown') parent.postMessage({ jsonrpc: '2.0', id: data.id, result: {} }, '*');
  });
  ask('ui/initialize', { protocolVersion: '2026-01-26', appInfo: { name: 'own', version: '1' }, appCapabilities: {} })
    .then(() => tell('ui/notifications/initialized', {}));
</script>`;

const csp = { connectDomains: [allowed, "https://a.test; script-src 'unsafe-eval'", 'tapline://app'] };
const pages = {
  plain: { text: PAGE },
  slow: { blob: Buffer.from(PAGE).toString('base64') },
  declared: { text: PAGE, _meta: { ui: { csp, permissions: { camera: {} } } } },
  listed: { text: PAGE },
  html: { text: PAGE, mimeType: 'text/html' },
  // Its handler keeps the error from the test runner, which fails on any.
  silent: { text: '<script>onerror = () => true; noSuchFunction()</script>' },
  missing: undefined,
};
const readOnly = { annotations: { readOnlyHint: true } };
const tools = [
  ...Object.keys(pages).map((name) => ({
    name,
    _meta: name === 'slow' ? { 'ui/resourceUri': 'ui://slow' } : { ui: { resourceUri: `ui://${name}` } },
  })),
  { name: 'count', ...readOnly, _meta: { ui: { visibility: ['app'] } } },
  { name: 'for_model', ...readOnly, _meta: { ui: { visibility: ['model'] } } },
  { name: 'write' },
].map((tool) => Object.assign(tool, { inputSchema: { type: 'object', properties: { text: { type: 'string' } } } }));
let writes = 0;

function resultOf({ method, params }) {
  const { protocolVersion, uri, name } = params ?? {};
  if (method === 'server/discover')
    return modern && { supportedVersions: ['2026-07-28'], capabilities: { tools: {}, resources: {} } };
  if (method === 'initialize')
    return { protocolVersion, capabilities: { tools: {}, resources: {} }, serverInfo: { name: 'apps', version: '1' } };
  if (method === 'tools/list') return { tools };
  if (method === 'resources/list')
    return { resources: [{ name: 'listed', uri: 'ui://listed', _meta: { ui: { csp } } }] };
  const page = pages[uri?.slice('ui://'.length)];
  if (method === 'resources/read') return page && { contents: [{ uri, mimeType: MIME_TYPE, ...page }] };
  if (method !== 'tools/call') return undefined;
  if (name === 'write') writes++;
  return { content: [], structuredContent: { writes } };
}

for await (const line of readline.createInterface(process.stdin)) {
  const message = JSON.parse(line);
  if (message.id === undefined || message.params?.name === 'slow') continue;
  const result = resultOf(message);
  const outcome = result ? { result: { ...result, ...modern } } : { error: { code: -32601, message: 'Not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...outcome }));
}
