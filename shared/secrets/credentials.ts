/** Which names and values in traffic are credentials. Stricter than for settings, since most of a payload is data. */
import { basicSecrets, isSecretName, KEY_FILE, SWITCH_VALUE, wordsOfName } from './conceal.ts';
import { looksGenerated } from './plain-words.ts';

export interface Found {
  kind: string;
  /** What its placeholder is named after. */
  name: string;
  secret: string;
  /** Other texts that would give it away. */
  parts?: string[];
}

/** Gives what stands in a secret's place. */
export type Keep = (found: Found) => string;

const KINDS: [kind: string, ending: RegExp][] = [
  ['password', /(?:password|passwd|passphrase|pwd|(?:db|smtp|mail|sql|redis|admin|user)pass)$/],
  ['cookie', /cookie$/],
  ['key', /(?:api|access|private|secret|signing|encryption|master|account|license|subscription)key$/],
  ['credential', /(?:secret|credentials?|authorization|codeverifier)$/],
  ['token', /(?:token|jwt)$/],
];
/** These mark a place in a list or a call. Masking one would break the traffic that follows it. */
const PLACE_NAME =
  /(?:cursor|(?:progress|page|paging|pagination|next|continuation|sync|resume|resumption|delta|cancel(?:lation)?|idempotency)[_-]?token)$/i;
const STAND_IN =
  /^(?:\[masked:|\[?redacted|%5Bredacted|<.*>$|\{\{|\$[{(]|\$[A-Z_]+$|[*•.…x]+$|(?:string|str|required|optional|undefined)$)/i;
const MAX_NAME_LENGTH = 100;

export const isPlaceName = (name: string): boolean => name.length <= MAX_NAME_LENGTH && PLACE_NAME.test(name);

export const isStandIn = (value: string): boolean => SWITCH_VALUE.test(value) || STAND_IN.test(value);

export function kindOfName(name: string): string | undefined {
  // PWD alone is the working folder.
  if (name.length > MAX_NAME_LENGTH || /^(?:OLD)?PWD$/.test(name) || isPlaceName(name)) return undefined;
  const words = wordsOfName(name) ?? [];
  if (/^(?:no|use|has|is|require|public|max|num)$/.test(words[0] ?? '')) return undefined;
  return KINDS.find(([, ending]) => ending.test(words.join('')))?.[0];
}

/** A parser's token or a currency's is no secret, and neither is the word `include` in `credentials`. */
function isCredential(kind: string, name: string, value: string): boolean {
  if (isStandIn(value) || KEY_FILE.test(value) || /^0x[\da-f]{40}$/i.test(value)) return false;
  if (kind === 'token')
    return looksGenerated(value) || (/access|refresh|auth|api|session/i.test(name) && !/\s/.test(value));
  return /credentials?$|authorization$|^cookie$/i.test(name) ? looksGenerated(value) || value.includes('=') : true;
}

function concealCookies(name: string, value: string, keep: Keep): string {
  // After its first pair, Set-Cookie holds attributes.
  const pairs = /^set-?cookie$/i.test(name) ? /^([^=;]*=)([^;]+)/ : /((?:^|;)[^=;]*=)([^;]+)/g;
  return value.replace(pairs, (pair, start: string, secret: string) =>
    isStandIn(secret) ? pair : start + keep({ kind: 'cookie', name, secret }),
  );
}

/** The value of a name that has a kind. A scheme such as Bearer stays. */
export function concealNamed(kind: string, name: string, value: string, keep: Keep): string {
  if (kind === 'cookie' && value.includes('=')) return concealCookies(name, value, keep);
  const scheme = /^(?:Bearer|Basic|Token) +(?=\S+$)/i.exec(value)?.[0] ?? '';
  const secret = value.slice(scheme.length);
  if (scheme ? isStandIn(secret) : !isCredential(kind, name, secret)) return value;
  const parts = /^basic/i.test(scheme) ? basicSecrets(secret) : undefined;
  return scheme + keep({ kind: /^bearer/i.test(scheme) ? 'bearer token' : kind, name, secret, parts });
}

/** A header or a query parameter, where a name such as `key` or `sig` is enough. */
export function kindOfField(name: string, value: string): string | undefined {
  if (/^(?:mcp-|access-control-)/i.test(name) || isPlaceName(name)) return undefined;
  return (
    kindOfName(name) ?? ((name === 'code' || isSecretName(name)) && looksGenerated(value) ? 'credential' : undefined)
  );
}
