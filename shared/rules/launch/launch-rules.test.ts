import { describe, expect, it } from 'vitest';
import { frame, overRecords } from '../../../e2e/support/rules.ts';
import { LAUNCH_RULES } from './launch-rules.ts';

const event = (name: string, raw: string, data: object = {}) => ({
  from: 'tapline',
  kind: 'event',
  event: name,
  raw,
  data,
});
const failure = (stage: string, raw: string, evidence: string[][] = []) => event('failure', raw, { stage, evidence });
const warning = (raw: string) => event('warning', raw);
const stderr = (raw: string) => ({ from: 'server', kind: 'stderr', raw });
const noise = (raw: string, rest: object = {}) => ({ from: 'server', kind: 'noise', raw, ...rest });
const launch = (file: string, args: string[] = [], rest: object = {}) => event('launch', file, { file, args, ...rest });
const connect = (url: string) => event('connect', url, { url });
const exited = (evidence: string[][] = []) =>
  event('exit', 'The server exited with code 1 before it finished the handshake.', { unexpected: true, evidence });
const died = (...lines: string[]) => [...lines.map(stderr), exited()];
const status = (text: string) => [failure('handshake', `The server answered initialize with HTTP ${text}.`)];
const oauth = (step: string) => [
  failure('auth', `The server wants authorization, and OAuth failed at "${step}". The answer is not JSON.`),
];
const unlaunched = (reason: string) => [failure('launch', `Could not launch demo: ${reason}.`)];
const signal = (cause: string) => event('signal', `${cause}, so Tapline sent SIGTERM.`, { signal: 'SIGTERM' });

const asked = frame('client', { id: 3, method: 'tools/list' });
const reply = frame('server', { id: 1, result: {} });
const silence = failure('timeout', 'initialize timed out: the server sent no reply for 2 s.');
const closed = event('close', "The handshake failed. Tapline closed the server's stdin.");
const crashed = event('exit', 'The server exited with code 1 during tools/list.', { unexpected: true });
const stopped = event('exit', 'The server exited with code 0.', { unexpected: false });
const notOnPath = unlaunched('the command was not found on PATH (ENOENT)');
const refused = [
  failure(
    'connect',
    'Could not connect to localhost:9: the connection was refused, so nothing is listening on that port (ECONNREFUSED).',
  ),
];
const unresolved = [failure('connect', 'Could not connect to mcp.test: the name does not resolve (ENOTFOUND).')];
const placeholder = [warning('KEY holds a placeholder that nothing expanded. The server gets it as literal text.')];
const renewed = [warning('The server lost its session, so Tapline begins a new one.')];
const charmap = String.raw`UnicodeEncodeError: 'charmap' codec can't encode character '\u2713' in position 0`;
const lost = 'The server no longer knows session s1 (HTTP 400), so tools/list was not carried out.';
const stillRan = signal('The server still ran 600 ms after its stdin closed');
const relative = { evidence: [['Relative paths', 'server.js → /app/server.js']] };
const noScript = died("Error: Cannot find module '/app/gone.js'", '  requireStack: []');
const noModule = died("Error: Cannot find module 'zod'", "  requireStack: [ '/app/server.js' ]");
const mismatch = [failure('handshake', 'The server supports "2099-01-01", and Tapline offered 2026-07-28.')];

const CASES: Record<string, [fires: object[], nearMiss: object[]]> = {
  'not-on-path': [notOnPath, unlaunched('the file was not found (ENOENT)')],
  'login-path-only': [[warning("/opt/bin/npx is only on the login shell's PATH.")], placeholder],
  'not-executable': [unlaunched('the file is not executable (EACCES)'), unlaunched('it is a folder')],
  'wrong-folder': [noScript, noModule],
  'relative-path': [[launch('node', [], relative)], [launch('node', [], { ...relative, after: 'probe-exit' })]],
  'missing-interpreter': [
    died("/usr/bin/env: 'node': No such file or directory"),
    died('data.db: No such file or directory'),
  ],
  'missing-module': [noModule, noScript],
  'docker-unavailable': [died('docker: Cannot connect to the Docker daemon.'), died('Cannot connect to the database.')],
  'variable-not-passed': [
    [exited([['Not passed', 'DEMO_KEY: set where Tapline runs.']])],
    died('DEMO_KEY is required'),
  ],
  placeholder: [placeholder, renewed],
  'early-exit': [
    died('boom'),
    [event('exit', 'The server exited with code 1 after the probe.', { unexpected: false })],
  ],
  crash: [[crashed], [closed, stopped]],
  'stdout-text': [[noise('ready')], [noise('ready', { exchange: 1 }), stderr('ready')]],
  'stdout-blank-line': [[noise('')], [noise('ready'), noise('')]],
  'broken-json': [
    [noise("{'jsonrpc': '2.0', 'id': 1, 'result': {}}")],
    [noise("{'jsonrpc': '2.0', 'method': 'ping'}")],
  ],
  'wrong-framing': [
    [noise('{'), noise('  "jsonrpc": "2.0",'), noise('}')],
    [noise('{'), noise('  port: 1'), noise('}')],
  ],
  'no-answer': [[silence], [event('timeout', 'server/discover timed out: the server sent no reply for 2 s.')]],
  'stuck-in-buffer': [
    [silence, closed, reply],
    [silence, closed, { ...reply, t: 900 }],
  ],
  'code-page': [died(charmap), died("UnicodeDecodeError: 'utf-8' codec can't decode byte 0xff")],
  'code-page-on-stderr': [[{ from: 'server', kind: 'stderr', base64: '6Q==' }], [stderr('é')]],
  'http-on-stdio': [
    [stderr('INFO:     Uvicorn running on http://127.0.0.1:8000'), silence],
    [stderr('Debugger listening on ws://127.0.0.1:9229/a'), silence],
  ],
  'ignores-eof': [
    [asked, closed, stillRan],
    [frame('client', { id: 1, method: 'initialize' }), closed, stillRan],
  ],
  'left-running': [
    [asked, signal('The server left other processes running')],
    [asked, stillRan],
  ],
  'refused-port': [refused, [failure('connect', 'Could not connect to the proxy p:1: refused (ECONNREFUSED).')]],
  dns: [unresolved, refused],
  tls: [[failure('connect', 'The certificate of mcp.test is not valid today (CERT_HAS_EXPIRED).')], unresolved],
  'wrong-url': [status('404 Not Found'), status('500 Internal Server Error')],
  redirect: [[warning('The server redirects with 301, which most hosts follow with a GET that fails.')], renewed],
  'not-acceptable': [status('406 Not Acceptable'), status('405 Method Not Allowed')],
  'host-not-allowed': [status('421 Misdirected Request'), status('403 Forbidden')],
  'block-page': [status('403 Forbidden, with an HTML page'), status('404 Not Found, with an HTML page')],
  'bad-gateway': [status('502 Bad Gateway, with an HTML page'), status('500 Internal Server Error')],
  'private-address': [
    [connect('http://192.168.1.4/mcp')],
    [connect('http://127.0.0.1/mcp'), connect('http://172.32.0.1/')],
  ],
  'proxy-buffering': [
    [
      warning(
        'The 6 events of tools/list arrived together after 2.5 s. A proxy, or compression, is probably buffering the stream.',
      ),
    ],
    renewed,
  ],
  'connection-dropped': [
    [event('disconnect', 'The server dropped its event stream.', { unexpected: true })],
    [event('disconnect', 'The server was disconnected.', { unexpected: false })],
  ],
  'session-lost': [renewed, placeholder],
  'session-lost-400': [
    [asked, event('unanswered', `${lost} It answered 400 where the specification requires 404.`)],
    [asked, event('unanswered', lost.replace('400', '404'))],
  ],
  'era-mismatch': [mismatch, [failure('handshake', 'The server refused initialize: busy (-32603).')]],
  'other-revision': [[warning('The protocol is pinned to 2025-06-18, but the server chose 2025-11-25.')], renewed],
  'handshake-refused': [[failure('handshake', 'The server refused initialize: busy (-32603).')], mismatch],
  'credentials-refused': [
    [failure('auth', 'The server answered HTTP 401 Unauthorized again, to a token that had just been issued.')],
    oauth('Token'),
  ],
  'oauth-resource-metadata': [oauth('Resource metadata'), oauth('Authorization server')],
  'oauth-server-metadata': [oauth('Authorization server'), oauth('Resource metadata')],
  'oauth-client': [oauth('Client'), oauth('Sign-in')],
  'oauth-sign-in': [oauth('Sign-in'), oauth('Client')],
  'oauth-token': [oauth('Token'), oauth('Refresh')],
  'oauth-refresh': [oauth('Refresh'), [event('auth', 'Refresh: failed', { step: 'Refresh', outcome: 'failed' })]],
  'oauth-scope': [
    [failure('auth', 'The server answers HTTP 403 insufficient_scope for "write", though that was asked for.')],
    status('403 Forbidden'),
  ],
  'list-failed': [[failure('list', 'tools/list repeats a cursor.')], refused],
  failed: [[failure('limit', 'A frame is too large.')], refused],
  warning: [[warning('Something new.')], placeholder],
};

const findings = (records: object[], options = {}) => overRecords(LAUNCH_RULES, records, options);
const rulesIn = (records: object[]) => findings(records).map(({ rule }) => rule);

it('has a case for every rule', () => {
  expect(Object.keys(CASES).map((name) => `launch/${name}`)).toEqual(LAUNCH_RULES.rules.map(({ id }) => id));
});

describe.each(Object.entries(CASES))('%s', (name, [fires, nearMiss]) => {
  it('fires', () => expect(rulesIn(fires)).toContain(`launch/${name}`));
  it('lets a near miss pass', () => expect(rulesIn(nearMiss)).not.toContain(`launch/${name}`));
});

it('gives each failure and warning one finding, with its own message and a fix', () => {
  const records: any[] = Object.values(CASES).flat(2);
  const troubles = records.filter((record) => ['failure', 'warning'].includes(record.event) || record.data?.unexpected);
  for (const record of troubles)
    expect(findings([record])).toEqual([
      { rule: expect.any(String), message: record.raw, fix: expect.stringMatching(/\w/) },
    ]);
});

it('explains a failure that another program wrote without details', () => {
  expect(rulesIn([{ from: 'tapline', kind: 'event', event: 'failure' }])).toEqual(['launch/failed']);
});

it('does not explain one launch by the stderr of another', () => {
  expect(rulesIn([stderr('No module named x'), { ...exited(), conn: 2 }])).toEqual(['launch/early-exit']);
});

it('reports a request that fails to connect only once the handshake is over', () => {
  const unanswered = event('unanswered', refused[0]!.raw);
  expect(rulesIn([unanswered, ...refused])).toEqual(['launch/refused-port']);
  expect(rulesIn([asked, unanswered])).toEqual(['launch/refused-port']);
});

it.each([
  ['a missing line feed', [{ ...reply, end: '' }]],
  ['a Content-Length header', [noise('Content-Length: 63'), noise(''), { ...reply, end: '' }]],
  ['indented JSON', ['{', '  "id": 1,', '  "result": {', '  }', '}'].map((line) => noise(line))],
])('reports %s once', (_, records) => {
  expect(rulesIn(records)).toEqual(['launch/wrong-framing']);
});

it.each([
  ['node', 'ready', 'console.error'],
  ['python3.12', 'ready', 'sys.stderr'],
  ['go', 'ready', 'os.Stderr'],
  ['java', 'ready', 'System.err'],
  [String.raw`C:\bin\dotnet.exe`, 'ready', 'Console.Error'],
  ['cargo', 'ready', 'eprintln!'],
  ['docker', 'ready', 'without -t'],
  ['node', '[dotenv@17.2.1] injecting env (1) from .env', 'quiet: true'],
  ['npm', '> demo@1.0.0 start', '--silent'],
  ['demo', '[INFO] up', 'a logger'],
])('advises %s, which printed %s', (file, line, advice) => {
  expect(findings([launch(file), noise(line)])[0]!.fix).toContain(advice);
});

it('tells the language from stderr, or from the target when nothing was launched', () => {
  expect(findings([launch('demo'), stderr('goroutine 1 [running]:'), crashed])[0]!.fix).toContain('In Go');
  expect(findings(notOnPath, { target: { transport: 'stdio', command: 'uvx', args: [] } })[0]!.fix).toContain(
    'uv and uvx',
  );
});

it('names a container that gets no stdin', () => {
  expect(findings([launch('docker', ['run', 'demo']), exited()])[0]!.fix).toContain('Add -i');
  expect(findings([launch('docker', ['run', '-i', 'demo']), exited()])[0]!.fix).not.toContain('Add -i');
});

it('clips what the server wrote', () => {
  const long = `No module named ${'listening '.repeat(500_000)}`;
  const found = findings([noise(long), stderr(long), exited(), failure('http', long)]);
  expect(found).toHaveLength(3);
  for (const { message, fix } of found) expect(message.length + fix!.length).toBeLessThan(2500);
});

it("does not blame a server's handlers when it was killed", () => {
  const killed = event('exit', 'The server was killed by SIGKILL.', { unexpected: true, signal: 'SIGKILL' });
  expect(findings([launch('python'), killed])[0]!.fix).toMatch(/^It was told to end/);
});
