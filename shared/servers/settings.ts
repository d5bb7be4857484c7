import type { JsonObject } from '../json/value.ts';
import type { Revision } from '../protocol/revisions.ts';

/** What to launch. The command is an argument list and never meets a shell. */
export interface StdioTarget {
  transport: 'stdio';
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  inheritEnv: boolean;
}

export type Header = [name: string, value: string];

export const GRANTS = ['authorization_code', 'client_credentials', 'identity_assertion'] as const;

/** Everything is optional: with none of it, Tapline registers itself and signs in through the browser. */
export interface OAuthSettings {
  grant?: (typeof GRANTS)[number];
  clientId?: string;
  clientSecret?: string;
  /** A PEM file whose key signs the client's assertions, in place of a secret. */
  privateKeyFile?: string;
  clientMetadataUrl?: string;
  scope?: string;
  redirectUri?: string;
  /** The identity provider whose ID token is exchanged, for `identity_assertion`. */
  idpTokenEndpoint?: string;
  idpClientId?: string;
  idToken?: string;
}

/** Streamable HTTP or HTTP+SSE. Which one is found from the URL. */
export interface HttpTarget {
  transport: 'http';
  url: string;
  headers: Header[];
  /** PEM files: a further authority to trust, and a client certificate with its key. */
  tls: { ca?: string; cert?: string; key?: string };
  oauth: OAuthSettings;
}

export type Target = StdioTarget | HttpTarget;

export const FEATURES = ['elicitation', 'elicitation-url', 'sampling', 'sampling-tools', 'roots', 'tasks'] as const;
export type Feature = (typeof FEATURES)[number];

export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** The client of a capture, as it introduced itself. */
export interface RecordedClient {
  revision: string;
  info: JsonObject;
  capabilities: JsonObject;
}

/** What Tapline announces to a server. By default: its own name, every feature, and no roots. */
export interface ClientSettings {
  name?: string;
  version?: string;
  features?: Feature[];
  /** Folders or URIs. */
  roots?: string[];
  logLevel?: LogLevel;
  /** Announced exactly, in place of the name and the features. */
  recorded?: RecordedClient;
}

export interface ServerSettings {
  name: string;
  target: Target;
  protocol: 'auto' | Revision;
  timeoutSeconds: number;
  client?: ClientSettings;
}

export const DEFAULT_REDIRECT_URI = 'http://127.0.0.1:8976/callback';
export const DEFAULT_TIMEOUT_SECONDS = 60;
/** Timers overflow a little past 24 days. */
export const MAX_TIMEOUT_SECONDS = 2_000_000;

const LAUNCHER =
  /^(?:node|npx|npm|pnpm|yarn|bunx?|deno|tsx|python[\d.]*|py|uvx?|pipx|go|java|dotnet|cargo|docker|run|exec|dlx|env)$/;
const GENERIC = /^(?:index|main|server|app|cli|dist|build|out|src|bin|lib|__main__|\.+|)$/;

/** A short name from a command, such as `server-everything` from its npx line. */
export function suggestName(target: Target): string {
  if (target.transport === 'http') return /^\w+:\/\/(?:[^/]*@)?([^/?#]+)/.exec(target.url)?.[1] ?? 'server';
  const stem = (part: string): string => part.replace(/(?<=.)@.*$|\.(?:[cm]?[jt]s|py|jar|exe|cmd|bat|sh|go)$/, '');
  const words = [target.command, ...target.args].filter((word) => /^[\w@./\\~][\w@./\\:~ +-]*$/.test(word));
  const subject = words.map((word) => word.split(/[\\/]/).map(stem)).find((parts) => !LAUNCHER.test(parts.at(-1)!));
  const parts = [...target.cwd.split(/[\\/]/), ...(subject ?? [])];
  return parts.findLast((part) => !GENERIC.test(part)) ?? 'server';
}

export const looksLikeUrl = (text: string): boolean =>
  /^\s*(?:https?:\/\/|(?:localhost|127\.0\.0\.1|\[::1\]):\d)/i.test(text);

export function httpTarget(typed: string): HttpTarget {
  const text = typed.trim();
  const url = looksLikeUrl(text) && !/^https?:/i.test(text) ? `http://${text}` : text;
  // A placeholder may stand where the password was.
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url.replace(/\[masked:[^\]]*\]/g, 'x'))) {
    throw new Error("The server's URL must be a whole one that starts with http:// or https://.");
  }
  return { transport: 'http', url, headers: [], tls: {}, oauth: {} };
}

/** Why a header cannot be sent, if it cannot. The value is not repeated, since it may be a secret. */
export function headerProblem([name, value]: Header): string | undefined {
  if (!HEADER_NAME.test(name)) return `${JSON.stringify(name)} is not a valid header name.`;
  return /[^\t -~\x80-\xff]/.test(value)
    ? `The value of ${name} has a line break, or another character that a header cannot carry.`
    : undefined;
}

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
