/** A legacy server on no SDK, so that it can break any rule. Flags choose how it starts; tools, how it answers. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const text = { type: 'string' };
const { values: flags } = parseArgs({
  strict: false,
  options: {
    probe: text,
    delay: text,
    banner: text,
    tools: text,
    page: text,
    cursor: text,
    needs: text,
    family: text,
    version: text,
  },
});

const write = (bytes) => process.stdout.write(bytes);
const frame = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });
const send = (message) => write(`${frame(message)}\n`);
const asText = (value) => ({ content: [{ type: 'text', text: value }] });
const object = (properties = {}, required = []) => ({ type: 'object', properties, required });
const count = { type: 'integer' };

/** Each gives a result, or writes its own bytes and gives nothing. */
const TOOLS = {
  echo: [object({ text }, ['text']), ({ args }) => asText(args.text)],
  wire: [
    object({
      id: count,
      ratio: { type: 'number', exclusiveMinimum: 0 },
      zip: text,
      loud: { type: 'boolean', default: true },
      level: { enum: [1, 2, 'max'] },
      note: { anyOf: [text, { type: 'null' }], default: null },
      tags: { type: 'array', items: text },
    }),
    ({ line }) => asText(/"arguments":(.*),"_meta"/.exec(line)[1]),
  ],
  exact: [
    object(),
    ({ id }) =>
      void write(
        `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":{"id":9007199254740993,"one":1.0,"2":"b","1":"a","k":1,"k":2}}}\n`,
      ),
  ],
  surroundings: [
    object(),
    () => asText(JSON.stringify({ argv: process.argv.slice(2), env: process.env, cwd: process.cwd() })),
  ],
  leak: [
    object({ name: text }),
    async ({ args }) => {
      const secret = process.env[args.name];
      process.stderr.write(`token is ${secret.slice(0, 6)}`);
      await sleep(400);
      process.stderr.write(`${secret.slice(6)}\n`);
      write(`using ${encodeURIComponent(secret)}\n`);
      return { ...asText(JSON.stringify({ secret })), structuredContent: { secret } };
    },
  ],
  fail: [object(), () => ({ ...asText('quota used up'), isError: true })],
  noisy: [object(), () => (write('Refund recorded: R-2291\n'), asText('done'))],
  glued: [object(), () => (write('ready'), asText('understood'))],
  bom: [object(), ({ id }) => void write(`\ufeff${frame({ id, result: asText('understood') })}\r\n`)],
  latin1: [object(), ({ id }) => void write(Buffer.from(`${frame({ id, result: asText('café') })}\n`, 'latin1'))],
  unterminated: [object(), ({ id }) => void write(frame({ id, result: asText('understood') }))],
  batch: [
    object(),
    ({ id }) =>
      void write(
        `[${frame({ method: 'notifications/message', params: { level: 'info', data: 'first' } })},${frame({ id, result: asText('understood') })}]\n`,
      ),
  ],
  malformed: [object(), ({ id }) => void write(`{"jsonrpc":"2.0","id":${id},"result":{"value":NaN}}\n`)],
  no_id: [object(), () => void send({ id: null, error: { code: -32700, message: 'Parse error' } })],
  spread: [
    object(),
    ({ id }) => void write(`${JSON.stringify({ jsonrpc: '2.0', id, result: asText('pretty') }, undefined, 2)}\n`),
  ],
  no_result: [object(), ({ id }) => void send({ id })],
  daemon: [
    object(),
    () => {
      const daemon = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120000)'], {
        detached: true,
        stdio: 'ignore',
      });
      daemon.unref();
      return asText(`daemon ${daemon.pid}`);
    },
  ],
  string_id: [object(), ({ id }) => void send({ id: String(id), result: asText('misaddressed') })],
  markup: [object(), () => asText('<img src=x onerror="document.title=1"> \x1b[2J\x9b31m\u202e')],
  ask: [
    object(),
    async () => {
      send({ id: 0, method: 'roots/list' });
      return asText(await new Promise((resolve) => (answered = resolve)));
    },
  ],
  deep: [
    object({ levels: count }),
    ({ id, args }) =>
      void write(`{"jsonrpc":"2.0","id":${id},"result":{"v":${'['.repeat(args.levels)}${']'.repeat(args.levels)}}}\n`),
  ],
  crash: [
    object({ signal: text }),
    ({ args }) => {
      fs.writeSync(2, 'Traceback (most recent call last):\nZeroDivisionError: division by zero\n');
      return args.signal ? void process.kill(process.pid, args.signal) : process.exit(3);
    },
  ],
  close_stdout: [object(), () => void fs.closeSync(1)],
  hang: [object(), () => {}],
  slow: [
    object({ steps: count, pause: count, quiet: { type: 'boolean' } }),
    async ({ args: { steps = 3, pause = 100, quiet }, progressToken }) => {
      for (let progress = 1; progress <= steps; progress++) {
        await sleep(pause);
        if (!quiet) send({ method: 'notifications/progress', params: { progressToken, progress, total: steps } });
      }
      return asText('finished');
    },
  ],
  flood: [
    object({ count, progress: { type: 'boolean' }, length: count }),
    async ({ args, progressToken }) => {
      let lines = '';
      for (let n = 1; n <= args.count; n++) {
        const log = {
          method: 'notifications/message',
          params: { level: 'info', data: `line ${n}`.padEnd(args.length) },
        };
        lines += `${frame(args.progress ? { method: 'notifications/progress', params: { progressToken, progress: n, total: args.count } } : log)}\n`;
        if (n % 500 === 0 || n === args.count || args.length) lines = (write(lines), '');
        if (args.length && process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
      }
      return asText(`sent ${args.count}`);
    },
  ],
  large: [
    object({ bytes: count, structured: { type: 'boolean' } }),
    ({ args }) => {
      if (!args.structured)
        return asText(`BEGIN\n${'0123456789 abcdefghijklmnopqrstuvwxyz ABCDEFGHIJ\n'.repeat(args.bytes / 50)}END`);
      const rows = Array.from({ length: args.bytes / 60 }, (_, id) => ({
        id,
        name: `row ${id}`,
        tags: ['a', 'b'],
        ok: true,
      }));
      return { ...asText('BEGIN'), structuredContent: { rows } };
    },
  ],
  add_tool: [
    object(),
    () => {
      catalog.push({ name: 'added', inputSchema: object() });
      send({ method: 'notifications/tools/list_changed' });
      return asText('added one');
    },
  ],
};

let answered;
let catalog = Object.entries(TOOLS).map(([name, [inputSchema]]) => ({ name, inputSchema }));
if (flags.tools) {
  const filler = (_, n) => ({
    name: `tool_${n}`,
    description: `Looks up record kind ${n}.`,
    inputSchema: object({ query: text, limit: count }, ['query']),
  });
  catalog = [catalog[0], ...Array.from({ length: flags.tools - 1 }, filler)];
}
if (flags.invalid)
  catalog.splice(1, 0, { name: 'broken', inputSchema: { properties: [], required: null } }, { description: 'no name' });

function listTools(cursor) {
  const from = Number(cursor || 0);
  const to = from + Number(flags.page ?? catalog.length);
  if (flags.cursor === 'repeat') return { tools: catalog.slice(0, 1), nextCursor: 'again' };
  if (flags.cursor === 'endless') return { tools: [], nextCursor: String(from + 1) };
  if (flags.cursor === 'empty' && cursor === undefined) return { tools: [], nextCursor: '' };
  return { tools: catalog.slice(from, to), nextCursor: to < catalog.length ? String(to) : undefined };
}

let isInitialized = false;

async function handle(line) {
  const { id, method, params = {} } = JSON.parse(line);
  if (flags.quote) write(`DEBUG got ${line}\n`);
  if (method === undefined) return answered(line);
  if (id === undefined) return;
  if (method === 'initialize') {
    isInitialized = true;
    const protocolVersion = flags.version ?? params.protocolVersion;
    return send({
      id,
      result: {
        protocolVersion,
        capabilities: { tools: { listChanged: true }, logging: {} },
        serverInfo: { name: 'faulty', version: '1.0.0' },
      },
    });
  }
  if (!isInitialized) {
    if (flags.probe === 'exit') process.exit(1);
    if (flags.probe === 'silent') return;
    if (flags.probe === 'empty') return send({ id, result: {} });
    if (flags.probe === 'future')
      return send({
        id,
        error: { code: -32022, message: 'Unsupported', data: { supported: ['2031-01-01'], requested: '2026-07-28' } },
      });
    if (flags.probe === 'invalid') {
      process.stderr.write('WARNING Failed to validate request\n'.repeat(8000));
      return send({ id, error: { code: -32602, message: 'Invalid request parameters' } });
    }
  }
  if (method === 'tools/list') return send({ id, result: listTools(params.cursor) });
  if (method === 'ping' || method === 'logging/setLevel') return send({ id, result: {} });
  if (method !== 'tools/call') return send({ id, error: { code: -32601, message: 'Method not found' } });
  if (!TOOLS[params.name]) return send({ id, error: { code: -32602, message: `Unknown tool: ${params.name}` } });
  const result = await TOOLS[params.name][1]({
    id,
    line,
    args: params.arguments,
    progressToken: params._meta?.progressToken,
  });
  if (result) send({ id, result });
}

if (flags.needs && !process.env[flags.needs]) {
  console.error(`Error: ${flags.needs} is required`);
  process.exit(3);
}
if (flags.family) {
  // Two descendants that ignore both the end of input and SIGTERM. One leaves the process group.
  const stubborn = `process.on('SIGTERM', () => {}); fs.appendFileSync(process.argv[1], process.pid + '\\n'); setTimeout(() => {}, 120000)`;
  for (const detached of [false, true])
    spawn(process.execPath, ['-e', stubborn, flags.family], { stdio: 'inherit', detached });
  fs.appendFileSync(flags.family, `${process.pid}\n`);
}
if (flags.banner) write(`${flags.banner}\n`);
if (flags.delay) await sleep(Number(flags.delay));
readline.createInterface({ input: process.stdin }).on('line', handle);
