// Lists the tools of the JSON file that it is given, read once at start.
// A tool answers with its `x-result`, or else with the exact text of its arguments.
import fs from 'node:fs';
import readline from 'node:readline';

const tools = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));

function resultOf({ method, params }, line) {
  if (method === 'initialize')
    return {
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {}, resources: {} },
      serverInfo: { name: 'listed', version: '1' },
    };
  if (method === 'tools/list') return { tools: tools.map(({ 'x-result': _result, ...tool }) => tool) };
  if (method === 'resources/list') return { resources: [] };
  if (method === 'resources/templates/list')
    return { resourceTemplates: [{ name: 'notes', uriTemplate: 'notes://{dir}{?q,max}' }] };
  if (method === 'resources/read') return { contents: [{ uri: params.uri, text: `contents of ${params.uri}` }] };
  if (method !== 'tools/call') return undefined;
  const text = /"arguments":(.*?)(?:,"_meta":.*)?\}\}$/.exec(line)[1];
  return tools.find(({ name }) => name === params.name)['x-result'] ?? { content: [{ type: 'text', text }] };
}

for await (const line of readline.createInterface(process.stdin)) {
  const message = JSON.parse(line);
  if (message.id === undefined) continue;
  const result = resultOf(message, line);
  const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...outcome }));
}
