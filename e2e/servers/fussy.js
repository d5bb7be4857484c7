// Needs a file in its folder, and a program on its PATH, once it is asked to initialize.
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';

const onPath = (name) => process.env.PATH?.split(path.delimiter).some((one) => fs.existsSync(path.join(one, name)));

function fail(message) {
  fs.writeSync(2, `${message}\n`);
  process.exit(7);
}

const methods = {
  initialize({ protocolVersion, clientInfo, capabilities }) {
    const { NEEDS_FILE, NEEDS_PROGRAM, API_TOKEN } = process.env;
    const who = `${clientInfo.name} on ${protocolVersion} with ${Object.keys(capabilities)}, token of ${API_TOKEN?.length}`;
    if (NEEDS_FILE && !fs.existsSync(NEEDS_FILE)) fail(`no ${NEEDS_FILE} for ${who}`);
    if (NEEDS_PROGRAM && !onPath(NEEDS_PROGRAM)) fail(`no ${NEEDS_PROGRAM} for ${who}`);
    return { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'fussy', version: '1' } };
  },
  'tools/list': () => ({ tools: [{ name: 'where', description: process.cwd(), inputSchema: { type: 'object' } }] }),
  'tools/call': () => ({
    content: [{ type: 'text', text: JSON.stringify({ args: process.argv.slice(2), env: process.env }) }],
  }),
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32_601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
