// The least that any client must do: launch, shake hands, send one request, parse each line, print the reply.
const { spawn } = require('node:child_process');

const [method, params = '{}', command = '', ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ['pipe', 'pipe', 'ignore'] });
/** @type {(message: object) => void} */
const send = (message) => void server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

let sentAt = 0;
/** @type {(line: string) => void} */
function receive(line) {
  const { id } = JSON.parse(line);
  if (id === 1) {
    send({ method: 'notifications/initialized' });
    sentAt = performance.now();
    send({ id: 2, method, params: { ...JSON.parse(params), _meta: { progressToken: 2 } } });
  } else if (id === 2) {
    process.stderr.write(String(performance.now() - sentAt));
    process.stdout.write(line);
    server.stdin.end();
  }
}

let rest = '';
server.stdout.setEncoding('utf8').on('data', (chunk) => {
  const lines = chunk.split('\n');
  lines[0] = rest + lines[0];
  rest = lines.pop();
  lines.forEach(receive);
});
send({
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'floor', version: '1' } },
});
