/** Made-up captures of a busy session: calls of 40 tools with their replies, logs, progress and stderr. */
import fs from 'node:fs';

export interface Traffic {
  records: number;
  /** The length of each result's text. */
  payload?: number;
  /** Calls and replies alone. */
  isQuiet?: boolean;
}

/** One result, two thirds of the way in, holds this and no other does. */
export const RARE_WORD = 'zebrafish';
export const TOOLS = 40;

const WORDS =
  'invoice customer shipped refund ledger pending warehouse the of and order total Zürich "quoted" line\n'.split(' ');

function* recordsOf({ records, payload = 120, isQuiet }: Traffic): Generator<object> {
  let seed = 1;
  const next = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const prose = (length: number): string => {
    let text = '';
    while (text.length < Math.min(length, 4000)) text += `${WORDS[next(WORDS.length)]} `;
    return text.repeat(Math.ceil(length / text.length));
  };
  const frame = (from: string, message: object): object => ({
    from,
    kind: 'frame',
    conn: 1,
    raw: JSON.stringify({ jsonrpc: '2.0', ...message }),
  });
  const info = { name: 'busy', version: '1' };
  const tools = Array.from({ length: TOOLS }, (_, nth) => ({
    name: `tool_${nth}`,
    description: `Looks up the records of kind ${nth}.`,
    inputSchema: { type: 'object', properties: { query: { type: 'string' }, page: { type: 'integer' } } },
    annotations: { readOnlyHint: true },
  }));
  yield frame('client', {
    id: 'hello',
    method: 'initialize',
    params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: info },
  });
  yield frame('server', {
    id: 'hello',
    result: { protocolVersion: '2025-11-25', capabilities: { tools: {}, logging: {} }, serverInfo: info },
  });
  yield frame('client', { method: 'notifications/initialized' });
  yield frame('client', { id: 'list', method: 'tools/list' });
  yield frame('server', { id: 'list', result: { tools } });
  for (let id = 1, hasRare = false, count = 5; ; id++) {
    const params = {
      name: `tool_${next(TOOLS)}`,
      arguments: { query: prose(20), page: id },
      _meta: { progressToken: id },
    };
    const extras = [
      frame('server', { method: 'notifications/message', params: { level: 'info', data: prose(40) } }),
      frame('server', { method: 'notifications/progress', params: { progressToken: id, progress: 1, total: 2 } }),
      { from: 'server', kind: 'stderr', conn: 1, raw: `DEBUG ${prose(50)}`.replaceAll('\n', '') },
    ].filter(() => !isQuiet && next(3) === 0);
    const isRare: boolean = !hasRare && count > (records * 2) / 3;
    hasRare ||= isRare;
    const result = {
      content: [{ type: 'text', text: prose(payload) + (isRare ? RARE_WORD : '') }],
      isError: next(50) === 0,
    };
    yield* [frame('client', { id, method: 'tools/call', params }), ...extras, frame('server', { id, result })];
    if ((count += 2 + extras.length) >= records) return;
  }
}

export function writeTraffic(file: string, traffic: Traffic): string {
  const descriptor = fs.openSync(file, 'w');
  let batch = `${JSON.stringify({ tapline: 1, started: new Date().toISOString(), name: 'busy' })}\n`;
  let t = 0;
  for (const record of recordsOf(traffic)) {
    batch += `${JSON.stringify({ t: Math.round((t += 1.237) * 1000) / 1000, ...record })}\n`;
    if (batch.length > 1e6) batch = (fs.writeSync(descriptor, batch), '');
  }
  fs.writeSync(descriptor, batch);
  fs.closeSync(descriptor);
  return file;
}
