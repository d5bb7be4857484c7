/** The reasons why a server will not start or connect, each with the advice that holds in any language. */
import { error, LEGACY_SPEC, note, rulesOf, SPEC, warning } from '../rule.ts';

const STDIO = `${SPEC}/basic/transports/stdio`;
const SHUTDOWN = `${STDIO}#shutdown`;
const HTTP = `${SPEC}/basic/transports/streamable-http`;
const ENDPOINT = `${HTTP}#security--endpoint`;
const SESSIONS = `${LEGACY_SPEC}/basic/transports#session-management`;
const VERSIONING = `${SPEC}/basic/versioning`;
const AUTH = `${SPEC}/basic/authorization`;
const DISCOVERY = `${AUTH}/authorization-server-discovery`;

export const RULES = rulesOf('launch', {
  'not-on-path': error(
    'The command is not on PATH',
    'Install the program, or give its full path as the command.',
    STDIO,
  ),
  'login-path-only': warning(
    'Only the login shell finds the command',
    'Give the full path as the command, since a host started from the desktop has a bare PATH.',
    STDIO,
  ),
  'not-executable': error(
    'The command cannot be run',
    'Make the file executable with chmod +x, or name its interpreter as the command and the file as an argument.',
    STDIO,
  ),
  'wrong-folder': error(
    'A file or folder is not where the command says',
    'Check the working folder, build the server if it needs building, and give each file by its full path.',
    STDIO,
  ),
  'relative-path': note(
    'The command depends on its folder',
    "Use full paths in a host's config: many hosts start a server in a folder of their own choosing.",
    STDIO,
  ),
  'missing-interpreter': error(
    'The interpreter is missing or too old',
    'Install the runtime that the server needs, and put it on the PATH that the server gets. A script needs a right #! line, ended by LF.',
    STDIO,
  ),
  'missing-module': error(
    'A module is missing',
    "Install the server's dependencies for the very runtime that the command starts.",
    STDIO,
  ),
  'docker-unavailable': error(
    'The container could not be started',
    "Start the Docker daemon, and check the image's name and that you may pull it.",
    'https://docs.docker.com/reference/cli/docker/container/run/',
  ),
  'variable-not-passed': error(
    'A variable of your shell does not reach the server',
    "Add the variable to the server's own environment, here and in each host's config.",
    STDIO,
  ),
  placeholder: warning(
    'A placeholder was not expanded',
    'Put the value itself there. Hosts differ in which placeholders they expand, and no shell sees the command.',
    STDIO,
  ),
  'early-exit': error(
    'The server exited before the handshake',
    'Read its last lines on stderr, or run the same command in the same folder. A stdio server must keep running until its stdin closes.',
    STDIO,
  ),
  crash: error(
    'The server ended while it was in use',
    'Read its last lines on stderr. Catch errors in each handler, and answer with an error in place of exiting.',
    `${STDIO}#unexpected-termination`,
  ),
  'stdout-text': error(
    'Text on stdout',
    'Write logs to stderr. Stdout is for messages alone, and some hosts disconnect at anything else.',
    STDIO,
  ),
  'stdout-blank-line': warning(
    'A blank line on stdout',
    'End each message with one line feed, and print nothing else. Some hosts parse a blank line as a message, and fail.',
    STDIO,
  ),
  'broken-json': error(
    'A message on stdout is not JSON',
    'Write each message with a JSON serializer, in one write. NaN, single quotes and raw line breaks are not JSON.',
    STDIO,
  ),
  'wrong-framing': error(
    'Messages are not one to a line',
    'Write each message as compact JSON followed by one line feed, with no indentation and no Content-Length header.',
    STDIO,
  ),
  'no-answer': error(
    'The handshake got no answer',
    'Check that the server reads requests, and flushes each reply. If its first start downloads or builds something, do that beforehand or raise the timeout.',
    VERSIONING,
  ),
  'stuck-in-buffer': error(
    'A reply was held back until stdin closed',
    'Read stdin line by line, and flush stdout after each message.',
    STDIO,
  ),
  'code-page': error(
    'A legacy code page ended the server',
    'Make the server read and write UTF-8, whatever the locale.',
    `${SPEC}/basic/transports`,
  ),
  'code-page-on-stderr': warning(
    'The server does not use UTF-8',
    'Make the server read and write UTF-8, whatever the locale.',
    STDIO,
  ),
  'http-on-stdio': error(
    'The command starts an HTTP server',
    'Start the server yourself and connect to its URL, or switch it to stdio.',
    `${SPEC}/basic/transports`,
  ),
  'ignores-eof': note(
    'The server outlives its stdin',
    'Exit when stdin closes. Otherwise a host that quits leaves the server running.',
    SHUTDOWN,
  ),
  'left-running': warning(
    'Processes stay behind',
    'Exit on SIGTERM, and end child processes first. A wrapper script should exec the server.',
    SHUTDOWN,
  ),
  'refused-port': error(
    'Nothing listens on that port',
    "Start the server, and check its port. It must listen on the URL's address, IPv4 or IPv6. Publish the port of a container.",
    ENDPOINT,
  ),
  dns: error(
    'The name does not resolve',
    'Check the spelling of the host, and whether it needs a VPN or exists only inside a container network.',
    ENDPOINT,
  ),
  tls: error(
    'TLS failed',
    "Serve a current certificate for this name with its whole chain. For a private authority, give this server's settings the CA file; do not turn verification off.",
    'https://nodejs.org/api/tls.html#x509-certificate-error-codes',
  ),
  'wrong-url': error(
    'No MCP endpoint at that URL',
    "Use the endpoint's whole URL: usually /mcp for Streamable HTTP, and /sse for HTTP+SSE. A proxy must pass the path and POST through.",
    `${HTTP}#backward-compatibility`,
  ),
  redirect: warning(
    'The URL redirects',
    'Configure the final URL. A trailing slash, or http:// for https://, is the usual difference.',
    ENDPOINT,
  ),
  'not-acceptable': error(
    'The Accept header was refused',
    'Remove any custom Accept header, and have proxies pass "application/json, text/event-stream" unchanged.',
    `${HTTP}#sending-messages`,
  ),
  'host-not-allowed': error(
    'The Host header was refused',
    "Add this host name, with its port, to the server's allowed hosts. Keep the check on: it guards against DNS rebinding.",
    ENDPOINT,
  ),
  'block-page': error(
    'A web page blocks the request',
    "A firewall, bot rule or login gateway seems to answer in the server's place. Exempt the endpoint from it, also for hosts that call from their own cloud.",
    ENDPOINT,
  ),
  'bad-gateway': error(
    'The server behind the proxy is not there',
    "Check that the server is up, and that the proxy's upstream address and port are right.",
    ENDPOINT,
  ),
  'private-address': note(
    'The address is private',
    'A host that calls from its own cloud needs a public URL. That it works from here does not show that it will from there.',
    ENDPOINT,
  ),
  'proxy-buffering': warning(
    'Something buffers the event stream',
    'Send X-Accel-Buffering: no, and turn off proxy buffering and compression for text/event-stream.',
    `${HTTP}#receiving-messages`,
  ),
  'connection-dropped': error(
    'The connection was dropped',
    "Look for a crash or restart in the server's log, and for an idle timeout in any proxy.",
    `${HTTP}#receiving-messages`,
  ),
  'session-lost': warning(
    'The server forgot its session',
    'This is normal after a restart. With several instances, share the sessions between them, or run without sessions.',
    SESSIONS,
  ),
  'session-lost-400': error(
    'A lost session is answered with 400',
    'Answer an unknown Mcp-Session-Id with 404, which tells a host to initialize again.',
    SESSIONS,
  ),
  'era-mismatch': error(
    'No protocol revision in common',
    "Set the protocol to auto, or to a revision that the server lists. If there is none, update the server's SDK.",
    VERSIONING,
  ),
  'other-revision': warning(
    'The server chose an unexpected revision',
    'Answer initialize with the revision that was asked for if the server supports it, and else with the latest published one that it does.',
    `${LEGACY_SPEC}/basic/lifecycle#version-negotiation`,
  ),
  'handshake-refused': error(
    'The server refused the handshake',
    "Read the server's error and its log. It must accept initialize from a client whose name and capabilities it does not know.",
    `${LEGACY_SPEC}/basic/lifecycle#initialization`,
  ),
  'credentials-refused': error(
    'The credentials were refused',
    'Check that the key or token is current, is meant for this server as its audience, and has the scopes that the server asks for.',
    `${AUTH}#error-handling`,
  ),
  'oauth-resource-metadata': error(
    'OAuth: the resource metadata is missing or wrong',
    "Serve /.well-known/oauth-protected-resource without a login, with this server's URL as resource and its issuer in authorization_servers. Name it in the 401's WWW-Authenticate.",
    DISCOVERY,
  ),
  'oauth-server-metadata': error(
    'OAuth: the authorization server was not found',
    'Publish oauth-authorization-server or openid-configuration metadata for the issuer. Its issuer must equal the entry in authorization_servers, to the last slash.',
    DISCOVERY,
  ),
  'oauth-client': error(
    'OAuth: there is no client',
    'Register a client at the issuer and give Tapline its id, or have the issuer accept client metadata documents or dynamic registration.',
    `${AUTH}/client-registration`,
  ),
  'oauth-sign-in': error(
    'OAuth: signing in failed',
    'Check that the redirect URI is registered exactly (localhost is not 127.0.0.1), that the scopes exist, and that state and iss come back unchanged.',
    `${AUTH}#authorization-flow-steps`,
  ),
  'oauth-token': error(
    'OAuth: no token was issued',
    "Check the client's id and secret, that it may use this grant, and that the issuer accepts the resource parameter. Forget the sign-in if the issuer has lost the client.",
    `${AUTH}#authorization-flow-steps`,
  ),
  'oauth-refresh': error(
    'OAuth: the token was not refreshed',
    'Check that the token endpoint is up and takes the refresh_token grant, or forget the sign-in and sign in again.',
    `${AUTH}#refresh-tokens`,
  ),
  'oauth-scope': error(
    'OAuth: a scope was not granted',
    'Allow this client and this user the scope at the issuer, and check that the server spells it the same way.',
    `${AUTH}#scope-challenge-handling`,
  ),
  'list-failed': error(
    'A list could not be read',
    'Answer the list of each declared capability, even when it is empty, and leave nextCursor out of its last page.',
    `${SPEC}/server/utilities/pagination`,
  ),
  failed: error(
    'The connection failed',
    "Read the evidence and the records just before this one, and the server's own log.",
    `${SPEC}/basic/transports`,
  ),
  warning: warning(
    'Something may trouble a host',
    'Tapline carried on, but a host may not. Read the records just before this one.',
    `${SPEC}/basic/transports`,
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
