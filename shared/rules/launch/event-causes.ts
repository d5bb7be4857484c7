/** Sorts the events in which the engine has already named a cause, by their stage and their wording. */
import { type CaptureRecord, evidenceOf } from '../../capture/record.ts';
import { asObject, asString } from '../../json/value.ts';
import { causeOfCrash, causeOfEarlyExit, causeOfSilence } from './process-causes.ts';
import type { Cause, RuleName } from './rules.ts';

type Wordings = [pattern: RegExp, name: RuleName, fix?: string][];

const LAUNCH: Wordings = [
  [
    /It holds a space/,
    'not-on-path',
    'Give the program alone as the command, and each argument apart from it. No shell splits them.',
  ],
  [/not found on PATH/, 'not-on-path'],
  [/the interpreter on its #! line/, 'missing-interpreter'],
  [/the working folder|the file was not found|it is a folder/, 'wrong-folder'],
  [/EACCES|ENOEXEC/, 'not-executable'],
];

const OAUTH: Wordings = [
  [
    /publishes no OAuth metadata/,
    'oauth-resource-metadata',
    'If the server takes an API key, add it as a header. For OAuth, it must serve /.well-known/oauth-protected-resource.',
  ],
  [/OAuth failed at "Resource metadata"/, 'oauth-resource-metadata'],
  [/OAuth failed at "Authorization server"/, 'oauth-server-metadata'],
  [/OAuth failed at "Client"|the configured client belongs to|^This grant needs/, 'oauth-client'],
  [/OAuth failed at "Sign-in"|^The redirect URI must|^Could not listen for the redirect/, 'oauth-sign-in'],
  [/OAuth failed at "Token"/, 'oauth-token'],
  [/OAuth failed at "Refresh"/, 'oauth-refresh'],
  [/HTTP 403 insufficient_scope/, 'oauth-scope'],
];

const NETWORK: Wordings = [
  [/^Could not connect to the proxy /, 'failed', 'Correct HTTPS_PROXY or HTTP_PROXY, or add the host to NO_PROXY.'],
  [/\(ECONNREFUSED\)/, 'refused-port'],
  [/\((?:ENOTFOUND|EAI_AGAIN)\)/, 'dns'],
  [/^The TLS handshake with/, 'tls', 'Try http:// in place of https://, or the port on which the server has TLS.'],
  [
    /wants a client certificate|^The client certificate/,
    'tls',
    "Give this server's settings a client certificate that the server trusts, and its own key, both in PEM.",
  ],
  [
    /^The CA file|is not in PEM format/,
    'tls',
    'Give the file in PEM. openssl x509 -inform der converts a certificate.',
  ],
  [/^The certificate of/, 'tls'],
];

const LOST_WITH_400: Wordings[number] = [/It answered 400 where the specification requires 404/, 'session-lost-400'];

const RESPONSES: Wordings = [
  LOST_WITH_400,
  [/with HTTP 406\b/, 'not-acceptable'],
  [/with HTTP 421\b/, 'host-not-allowed'],
  [
    /with HTTP 40[13]\b.{0,60}with an HTML page|HTML page titled "(?:Just a moment|Attention Required|Access Denied)/i,
    'block-page',
  ],
  [/with HTTP 50[234]\b/, 'bad-gateway'],
  [/^The server supports |It does not seem to speak|\. It supports |Unsupported protocol version/i, 'era-mismatch'],
  [
    /with HTTP (?:40[45]|30\d)\b|looks like a web page|did not answer in valid HTTP|no endpoint event|^The server redirect/,
    'wrong-url',
  ],
  [
    /^The endpoint event names/,
    'wrong-url',
    'Send a relative path in the endpoint event, so that it holds behind a proxy.',
  ],
  [/^The connection was dropped/, 'connection-dropped'],
  [/^The server answered HTTP 40[13]\b|with HTTP 40[13]\b/, 'credentials-refused'],
  [/^The server refused initialize|^The server answered server\/discover with (?!HTTP)/, 'handshake-refused'],
];

const UNREADABLE_REPLIES: Wordings = [
  [/is spread over several lines/, 'wrong-framing'],
  [/is not valid JSON\.$/, 'broken-json'],
  [/came with the id/, 'no-answer', "Give a reply its request's id unchanged: a number must stay a number."],
  [/is an error with no id/, 'handshake-refused'],
];

const WARNINGS: Wordings = [
  [/holds a placeholder that nothing expanded/, 'placeholder'],
  [/only on the login shell's PATH/, 'login-path-only'],
  [/is probably buffering the stream/, 'proxy-buffering'],
  LOST_WITH_400,
  [/^The server (?:lost its session|no longer knows session)/, 'session-lost'],
  [/^The protocol is pinned to|^The server chose the protocol version/, 'other-revision'],
  [/^The server redirects with/, 'redirect'],
  [/^The custom Accept header/, 'warning', 'Remove the custom Accept header: the right one is sent without it.'],
  [
    /^The Authorization header holds no credential/,
    'warning',
    'Put the token after the scheme, or remove the header to sign in with OAuth.',
  ],
  [/^A redirect came back with/, 'warning', 'Close older sign-in tabs, and finish in the newest.'],
  [/^The server sets retry:/, 'warning', 'Set retry to 1000 or more. It is in milliseconds.'],
  [
    /is down, so|is open again/,
    'warning',
    'If the server did not restart, send comments on idle streams, and raise the idle timeout of any proxy.',
  ],
];

const FIX_OF_STAGE = new Map<string, string>([
  [
    'launch',
    'Run the same command in the same folder in a terminal, and check that the file is built for this system.',
  ],
  ['connect', 'Check the URL, and that no firewall, proxy or VPN stands between this machine and the server.'],
  ['limit', 'Send less in one message: page it, or link to a resource.'],
]);

function causeIn(wordings: Wordings, message: string): Cause | undefined {
  const found = wordings.find(([pattern]) => pattern.test(message));
  return found && { name: found[1], fix: found[2] };
}

/** What is known of the connection that failed. */
export interface Circumstances {
  isHttp: boolean;
  words: string[];
  output: string[];
}

function causeOfTimeout(message: string, { isHttp, output }: Circumstances): Cause {
  if (!isHttp) return causeIn(UNREADABLE_REPLIES, message) ?? causeOfSilence(output);
  const fix =
    "Look for the request in the server's log. If it was answered, a proxy may be buffering the reply; if it never came, a firewall may be dropping it.";
  return causeIn(UNREADABLE_REPLIES, message) ?? { name: 'no-answer', fix };
}

export function causeOfFailure(record: CaptureRecord, message: string, circumstances: Circumstances): Cause {
  const { output, words } = circumstances;
  const evidence = evidenceOf(record);
  if (record.event === 'disconnect') return { name: 'connection-dropped' };
  if (record.event === 'exit')
    return message.includes('before it finished the handshake')
      ? causeOfEarlyExit(output, evidence, words)
      : causeOfCrash(output, asObject(record.data).signal);

  const stage = asString(asObject(record.data).stage) ?? '';
  const unknown: Cause = { name: 'failed', fix: FIX_OF_STAGE.get(stage) };
  if (stage === 'timeout') return causeOfTimeout(message, circumstances);
  if (stage === 'launch') return causeIn(LAUNCH, message) ?? unknown;
  if (stage === 'list') return { name: 'list-failed' };
  if (stage === 'limit') return unknown;
  const cause = causeIn(OAUTH, message) ?? causeIn(NETWORK, message) ?? causeIn(RESPONSES, message) ?? unknown;
  // The TypeScript SDK refuses a Host with 403, which only the body tells from refused credentials.
  const said = [message, ...evidence.filter(([label]) => label === 'Body').map(([, text]) => text.slice(0, 600))];
  return said.some((text) => /\bInvalid Host\b/i.test(text)) ? { name: 'host-not-allowed' } : cause;
}

export const causeOfWarning = (message: string): Cause => causeIn(WARNINGS, message) ?? { name: 'warning' };

/** After the handshake, trouble with the connection fails one request, and no failure event follows. */
export const causeOfUnanswered = (message: string): Cause | undefined =>
  causeIn(OAUTH, message) ?? causeIn(NETWORK, message) ?? causeIn([LOST_WITH_400], message);
