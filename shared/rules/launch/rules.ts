/** The reasons why a server will not start or connect, each with the advice that holds in any language. */
import { LEGACY_SPEC, type Level, type Rule, rulesOf, SPEC } from '../rule.ts';

const STDIO = `${SPEC}/basic/transports/stdio`;
const SHUTDOWN = `${STDIO}#shutdown`;
const HTTP = `${SPEC}/basic/transports/streamable-http`;
const ENDPOINT = `${HTTP}#security--endpoint`;
const SESSIONS = `${LEGACY_SPEC}/basic/transports#session-management`;
const VERSIONING = `${SPEC}/basic/versioning`;
const AUTH = `${SPEC}/basic/authorization`;
const DISCOVERY = `${AUTH}/authorization-server-discovery`;

const ofLevel =
  (severity: Level) =>
  (title: string, source: string, fix: string): Omit<Rule, 'id'> => ({ severity, title, fix, source });
const error = ofLevel('error');
const warning = ofLevel('warning');
const note = ofLevel('note');

export const RULES = rulesOf('launch', {
  'not-on-path': error(
    'The command is not on PATH',
    STDIO,
    'Install the program, or give its full path as the command.',
  ),
  'login-path-only': warning(
    'Only the login shell finds the command',
    STDIO,
    'Give the full path as the command, since a host started from the desktop has a bare PATH.',
  ),
  'not-executable': error(
    'The command cannot be run',
    STDIO,
    'Make the file executable with chmod +x, or name its interpreter as the command and the file as an argument.',
  ),
  'wrong-folder': error(
    'A file or folder is not where the command says',
    STDIO,
    'Check the working folder, build the server if it needs building, and give each file by its full path.',
  ),
  'relative-path': note(
    'The command depends on its folder',
    STDIO,
    "Use full paths in a host's config: many hosts start a server in a folder of their own choosing.",
  ),
  'missing-interpreter': error(
    'The interpreter is missing or too old',
    STDIO,
    'Install the runtime that the server needs, and put it on the PATH that the server gets. A script needs a right #! line, ended by LF.',
  ),
  'missing-module': error(
    'A module is missing',
    STDIO,
    "Install the server's dependencies for the very runtime that the command starts.",
  ),
  'docker-unavailable': error(
    'The container could not be started',
    'https://docs.docker.com/reference/cli/docker/container/run/',
    "Start the Docker daemon, and check the image's name and that you may pull it.",
  ),
  'variable-not-passed': error(
    'A variable of your shell does not reach the server',
    STDIO,
    "Add the variable to the server's own environment, here and in each host's config.",
  ),
  placeholder: warning(
    'A placeholder was not expanded',
    STDIO,
    'Put the value itself there. Hosts differ in which placeholders they expand, and no shell sees the command.',
  ),
  'early-exit': error(
    'The server exited before the handshake',
    STDIO,
    'Read its last lines on stderr, or run the same command in the same folder. A stdio server must keep running until its stdin closes.',
  ),
  crash: error(
    'The server ended while it was in use',
    `${STDIO}#unexpected-termination`,
    'Read its last lines on stderr. Catch errors in each handler, and answer with an error in place of exiting.',
  ),
  'stdout-text': error(
    'Text on stdout',
    STDIO,
    'Write logs to stderr. Stdout is for messages alone, and some hosts disconnect at anything else.',
  ),
  'stdout-blank-line': warning(
    'A blank line on stdout',
    STDIO,
    'End each message with one line feed, and print nothing else. Some hosts parse a blank line as a message, and fail.',
  ),
  'broken-json': error(
    'A message on stdout is not JSON',
    STDIO,
    'Write each message with a JSON serializer, in one write. NaN, single quotes and raw line breaks are not JSON.',
  ),
  'wrong-framing': error(
    'Messages are not one to a line',
    STDIO,
    'Write each message as compact JSON followed by one line feed, with no indentation and no Content-Length header.',
  ),
  'no-answer': error(
    'The handshake got no answer',
    VERSIONING,
    'Check that the server reads requests, and flushes each reply. If its first start downloads or builds something, do that beforehand or raise the timeout.',
  ),
  'stuck-in-buffer': error(
    'A reply was held back until stdin closed',
    STDIO,
    'Read stdin line by line, and flush stdout after each message.',
  ),
  'code-page': error(
    'A legacy code page ended the server',
    `${SPEC}/basic/transports`,
    'Make the server read and write UTF-8, whatever the locale.',
  ),
  'code-page-on-stderr': warning(
    'The server does not use UTF-8',
    STDIO,
    'Make the server read and write UTF-8, whatever the locale.',
  ),
  'http-on-stdio': error(
    'The command starts an HTTP server',
    `${SPEC}/basic/transports`,
    'Start the server yourself and connect to its URL, or switch it to stdio.',
  ),
  'ignores-eof': note(
    'The server outlives its stdin',
    SHUTDOWN,
    'Exit when stdin closes. Otherwise a host that quits leaves the server running.',
  ),
  'left-running': warning(
    'Processes stay behind',
    SHUTDOWN,
    'Exit on SIGTERM, and end child processes first. A wrapper script should exec the server.',
  ),
  'refused-port': error(
    'Nothing listens on that port',
    ENDPOINT,
    "Start the server, and check its port. It must listen on the URL's address, IPv4 or IPv6. Publish the port of a container.",
  ),
  dns: error(
    'The name does not resolve',
    ENDPOINT,
    'Check the spelling of the host, and whether it needs a VPN or exists only inside a container network.',
  ),
  tls: error(
    'TLS failed',
    'https://nodejs.org/api/tls.html#x509-certificate-error-codes',
    "Serve a current certificate for this name with its whole chain. For a private authority, give this server's settings the CA file; do not turn verification off.",
  ),
  'wrong-url': error(
    'No MCP endpoint at that URL',
    `${HTTP}#backward-compatibility`,
    "Use the endpoint's whole URL: usually /mcp for Streamable HTTP, and /sse for HTTP+SSE. A proxy must pass the path and POST through.",
  ),
  redirect: warning(
    'The URL redirects',
    ENDPOINT,
    'Configure the final URL. A trailing slash, or http:// for https://, is the usual difference.',
  ),
  'not-acceptable': error(
    'The Accept header was refused',
    `${HTTP}#sending-messages`,
    'Remove any custom Accept header, and have proxies pass "application/json, text/event-stream" unchanged.',
  ),
  'host-not-allowed': error(
    'The Host header was refused',
    ENDPOINT,
    "Add this host name, with its port, to the server's allowed hosts. Keep the check on: it guards against DNS rebinding.",
  ),
  'block-page': error(
    'A web page blocks the request',
    ENDPOINT,
    "A firewall, bot rule or login gateway seems to answer in the server's place. Exempt the endpoint from it, also for hosts that call from their own cloud.",
  ),
  'bad-gateway': error(
    'The server behind the proxy is not there',
    ENDPOINT,
    "Check that the server is up, and that the proxy's upstream address and port are right.",
  ),
  'private-address': note(
    'The address is private',
    ENDPOINT,
    'A host that calls from its own cloud needs a public URL. That it works from here does not show that it will from there.',
  ),
  'proxy-buffering': warning(
    'Something buffers the event stream',
    `${HTTP}#receiving-messages`,
    'Send X-Accel-Buffering: no, and turn off proxy buffering and compression for text/event-stream.',
  ),
  'connection-dropped': error(
    'The connection was dropped',
    `${HTTP}#receiving-messages`,
    "Look for a crash or restart in the server's log, and for an idle timeout in any proxy.",
  ),
  'session-lost': warning(
    'The server forgot its session',
    SESSIONS,
    'This is normal after a restart. With several instances, share the sessions between them, or run without sessions.',
  ),
  'session-lost-400': error(
    'A lost session is answered with 400',
    SESSIONS,
    'Answer an unknown Mcp-Session-Id with 404, which tells a host to initialize again.',
  ),
  'era-mismatch': error(
    'No protocol revision in common',
    VERSIONING,
    "Set the protocol to auto, or to a revision that the server lists. If there is none, update the server's SDK.",
  ),
  'other-revision': warning(
    'The server chose an unexpected revision',
    `${LEGACY_SPEC}/basic/lifecycle#version-negotiation`,
    'Answer initialize with the revision that was asked for if the server supports it, and else with the latest published one that it does.',
  ),
  'handshake-refused': error(
    'The server refused the handshake',
    `${LEGACY_SPEC}/basic/lifecycle#initialization`,
    "Read the server's error and its log. It must accept initialize from a client whose name and capabilities it does not know.",
  ),
  'credentials-refused': error(
    'The credentials were refused',
    `${AUTH}#error-handling`,
    'Check that the key or token is current, is meant for this server as its audience, and has the scopes that the server asks for.',
  ),
  'oauth-resource-metadata': error(
    'OAuth: the resource metadata is missing or wrong',
    DISCOVERY,
    "Serve /.well-known/oauth-protected-resource without a login, with this server's URL as resource and its issuer in authorization_servers. Name it in the 401's WWW-Authenticate.",
  ),
  'oauth-server-metadata': error(
    'OAuth: the authorization server was not found',
    DISCOVERY,
    'Publish oauth-authorization-server or openid-configuration metadata for the issuer. Its issuer must equal the entry in authorization_servers, to the last slash.',
  ),
  'oauth-client': error(
    'OAuth: there is no client',
    `${AUTH}/client-registration`,
    'Register a client at the issuer and give Tapline its id, or have the issuer accept client metadata documents or dynamic registration.',
  ),
  'oauth-sign-in': error(
    'OAuth: signing in failed',
    `${AUTH}#authorization-flow-steps`,
    'Check that the redirect URI is registered exactly (localhost is not 127.0.0.1), that the scopes exist, and that state and iss come back unchanged.',
  ),
  'oauth-token': error(
    'OAuth: no token was issued',
    `${AUTH}#authorization-flow-steps`,
    "Check the client's id and secret, that it may use this grant, and that the issuer accepts the resource parameter. Forget the sign-in if the issuer has lost the client.",
  ),
  'oauth-refresh': error(
    'OAuth: the token was not refreshed',
    `${AUTH}#refresh-tokens`,
    'Check that the token endpoint is up and takes the refresh_token grant, or forget the sign-in and sign in again.',
  ),
  'oauth-scope': error(
    'OAuth: a scope was not granted',
    `${AUTH}#scope-challenge-handling`,
    'Allow this client and this user the scope at the issuer, and check that the server spells it the same way.',
  ),
  'list-failed': error(
    'A list could not be read',
    `${SPEC}/server/utilities/pagination`,
    'Answer the list of each declared capability, even when it is empty, and leave nextCursor out of its last page.',
  ),
  failed: error(
    'The connection failed',
    `${SPEC}/basic/transports`,
    "Read the evidence and the records just before this one, and the server's own log.",
  ),
  warning: warning(
    'Something may trouble a host',
    `${SPEC}/basic/transports`,
    'Tapline carried on, but a host may not. Read the records just before this one.',
  ),
});

export type RuleName = keyof typeof RULES;

/** A rule, with what is known of this case. */
export interface Cause {
  name: RuleName;
  /** Said before the advice: the clue that chose the rule. */
  clue?: string;
  /** In place of the rule's advice and the language's. */
  fix?: string;
}
