// Tools that end in each way that an agent must cope with. `echo` answers with the exact text of its arguments.
import readline from 'node:readline';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const said = (text, more) => ({ result: { content: [{ type: 'text', text }], ...more } });

const TOOLS = {
  echo: (line) => said(/"arguments":(.*?)(?:,"_meta":.*)?\}\}$/.exec(line)[1]),
  'notes.write': () => said('written'),
  fail: () => said('no such note', { isError: true }),
  refuse: () => ({ error: { code: -32602, message: 'Bad params' } }),
  picture: () => ({ result: { content: [{ type: 'image', mimeType: 'image/png', data: PIXEL }] } }),
  structured: () => ({ result: { content: [], structuredContent: { count: 3 } } }),
  huge: () => said('word '.repeat(Number(process.env.WORDS ?? 100_000))),
  leak: () => said(`the token is ${process.env.API_TOKEN}`),
  hang: () => undefined,
  die: () => process.exit(7),
};

const tools = Object.keys(TOOLS).map((name) => ({
  name,
  inputSchema: { type: 'object', properties: { id: { type: 'number' } } },
  annotations: { readOnlyHint: name !== 'notes.write' },
}));

function outcomeOf({ method, params }, line) {
  const serverInfo = { name: 'errands', version: '1' };
  if (method === 'initialize')
    return { result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } };
  if (method === 'tools/list') return { result: { tools } };
  return method === 'tools/call' ? TOOLS[params.name](line) : { error: { code: -32601, message: 'Method not found' } };
}

for await (const line of readline.createInterface(process.stdin)) {
  const message = JSON.parse(line);
  const outcome = message.id !== undefined && outcomeOf(message, line);
  if (outcome) console.log(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...outcome }));
}
