/** One short conversation, written as each other tool would keep it. */
export const BIG = '9007199254740993';
export const API_KEY = 'k3y-of-the-sh0p-4711';

export const TOOLS =
  '{"tools":[{"name":"refund","inputSchema":{"type":"object","properties":{"password":{"type":"string"}}}}]}';
export const MESSAGES: [from: 'client' | 'server', ms: number, raw: string][] = [
  [
    'client',
    0,
    '{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"roots":{}},"clientInfo":{"name":"host","version":"1"}}}',
  ],
  [
    'server',
    10,
    '{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"}}}',
  ],
  ['client', 20, '{"jsonrpc":"2.0","method":"notifications/initialized"}'],
  ['client', 30, '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'],
  ['server', 40, `{"jsonrpc":"2.0","id":1,"result":${TOOLS}}`],
  [
    'client',
    50,
    `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"refund","arguments":{"order":${BIG},"share":1.0,"a":1,"a":2}}}`,
  ],
  ['server', 60, '{"jsonrpc":"2.0","id":2,"method":"roots/list"}'],
  ['client', 70, '{"jsonrpc":"2.0","id":2,"result":{"roots":[]}}'],
  [
    'server',
    175,
    `{"jsonrpc":"2.0","id":2,"result":{"content":[{"type":"text","text":"Refunded to Zoë"}],"structuredContent":{"order":${BIG}}}}`,
  ],
];

export const at = (ms: number) => new Date(Date.UTC(2026, 2, 1, 9) + ms).toISOString();
const rawOf = (index: number) => MESSAGES[index]![2];
const lines = (...all: string[]) => `${all.join('\n')}\n`;
const sse = (...indexes: number[]) => indexes.map((index) => `event: message\ndata: ${rawOf(index)}\n\n`).join('');

const PAIRS = [[0, 1], [2], [3, 4], [5, 8], [6, 7]] as [number, number?][];
const URL = 'https://shop.test/mcp';
/** The request, the milliseconds to the head and to the end, the status, and the body with its type. */
const EXCHANGES = [
  [0, 10, 10, 200, 'application/json', rawOf(1)],
  [2, 1, 1, 202, 'text/plain', ''],
  [3, 10, 10, 200, 'text/event-stream', sse(4)],
  [5, 10, 125, 200, 'text/event-stream', sse(6, 8)],
  [7, 1, 1, 202, 'text/plain', ''],
] as const;
const headersOf = (index: number) => ({ 'x-api-key': API_KEY, ...(index > 0 && { 'mcp-session-id': 's1' }) });
const listed = (headers: object) => Object.entries(headers).map(([name, value]) => ({ name, value }));

export const harEntry = (
  ms: number,
  method: string,
  url: string,
  body: string | undefined,
  status: number,
  content: object,
  headers = {},
) => ({
  startedDateTime: at(ms),
  time: 1,
  request: { method, url, httpVersion: 'h2', headers: listed(headers), postData: body && { text: body } },
  response: { status, statusText: '', headers: [] as object[], content },
});
export const harOf = (entries: object[]) => JSON.stringify({ log: { version: '1.2', entries } }, undefined, 2);

export const FOREIGN_LOGS = {
  'lines.jsonl': lines(...MESSAGES.map(([, , raw]) => raw)),
  'snoop.jsonl': lines(
    `{"session_id":"a","server_label":"shop","seq":1,"ts":"${at(0)}","direction":"meta","transport":"stdio","raw":{"command":["node","shop.js","--api-key","${API_KEY}"],"cwd":"/srv"}}`,
    ...MESSAGES.map(
      ([from, ms, raw], index) =>
        `{"session_id":"a","server_label":"shop","seq":${index + 2},"ts":"${at(ms)}","direction":"${from === 'client' ? 'c2s' : 's2c'}","transport":"stdio","raw":${raw}}`,
    ),
    `{"session_id":"a","seq":11,"ts":"${at(180)}","direction":"stderr","transport":"stdio","text":"using ${API_KEY}"}`,
  ),
  'mcp-server-shop.log': lines(
    `${at(0)} [my shop] [info] Initializing server... { metadata: undefined }`,
    ...MESSAGES.map(
      ([from, ms, raw]) => `${at(ms)} [my shop] [info] Message from ${from}: ${raw} { metadata: undefined }`,
    ),
    `API_KEY=${API_KEY}${at(200)} [my shop] [info] Server transport closed { metadata: undefined }`,
  ),
  'protocol.json': lines(
    '[',
    PAIRS.map(([request, reply]) => {
      const [origin, ms, raw] = MESSAGES[request]!;
      const answer = reply ? `,\n    "response": ${rawOf(reply)},\n    "duration": ${MESSAGES[reply]![1] - ms}` : '';
      return `  {\n    "id": "row-${request}",\n    "timestamp": "${at(ms)}",\n    "direction": "${reply ? 'request' : 'notification'}",\n    "origin": "${origin}",\n    "message": ${raw}${answer}\n  }`;
    }).join(',\n'),
    ']',
  ),
  'network.json': JSON.stringify(
    EXCHANGES.map(([index, duration, , responseStatus, type, responseBody]) => ({
      timestamp: at(MESSAGES[index]![1]),
      method: 'POST',
      url: URL,
      requestHeaders: headersOf(index),
      requestBody: rawOf(index),
      responseStatus,
      responseHeaders: { 'content-type': type, 'mcp-session-id': 's1' },
      responseBody,
      duration,
    })),
    undefined,
    2,
  ),
  'browser.har': harOf([
    harEntry(0, 'GET', 'https://shop.test/logo.svg', undefined, 200, { text: '<svg/>' }),
    ...EXCHANGES.map(([index, wait, time, status, type, body]) => {
      const content = { mimeType: type, text: Buffer.from(body).toString('base64'), encoding: 'base64' };
      const entry = harEntry(MESSAGES[index]![1], 'POST', URL, rawOf(index), status, content, headersOf(index));
      entry.response.headers = listed({ 'Content-Type': type, 'Mcp-Session-Id': 's1' });
      return Object.assign(entry, { time, timings: { wait, receive: time - wait } });
    }),
  ]),
};
