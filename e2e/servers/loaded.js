/** A legacy server with no SDK, fast enough to be put under load. Its arguments say how each call behaves. */
import { createInterface } from 'node:readline';

const inputSchema = { type: 'object', properties: { label: { type: 'string' } } };
const tools = [
  { name: 'read', inputSchema, annotations: { readOnlyHint: true } },
  { name: 'write', inputSchema },
];
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const asText = (text, isError) => ({ result: { content: [{ type: 'text', text }], isError } });
const gathered = [];
let calls = 0;

function call(id, { mixed, dieAt, answers = Infinity, together = 1, key, ms, bytes = 2 }) {
  const nth = ++calls;
  if (nth === dieAt) process.stderr.write('Out of file handles\n', () => process.exit(9));
  if (nth > answers || nth >= dieAt || (mixed && nth === 10)) return;
  let answer = asText('x'.repeat(bytes));
  if (key) answer = asText(key === process.env.LOADED_TOKEN ? `Expired: ${key}` : 'Unknown key', true);
  if (mixed && nth % 5 === 1) answer = asText(`Order ${1000 + nth} is locked`, true);
  if (mixed && nth % 10 === 2) answer = { error: { code: -32603, message: 'Pool is empty' } };
  if (ms) return void setTimeout(send, ms * (0.5 + Math.random() ** 6 * 4), { id, ...answer });
  if (gathered.push({ id, ...answer }) >= together) gathered.splice(0).forEach(send);
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: 'loaded', version: '1' };
  if (method === 'tools/call') call(id, params.arguments);
  else if (method === 'tools/list') send({ id, result: { tools } });
  else if (method === 'initialize')
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
}
