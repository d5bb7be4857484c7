/** Finds the secrets in a server's settings, by the names of their variables and flags and by their shape. */
import { bytesOfBinary } from '../bytes.ts';
import type { HttpTarget, StdioTarget, Target } from '../servers/settings.ts';
import { freeLabel, labelsIn, Masker, placeholderOf, type Secrets, unmaskJson } from './masker.ts';
import { isOrdinaryValue, looksGenerated } from './plain-words.ts';

const SECRET_WORD =
  /^(?:\w*(?:token|secrets?|password|passwd|passphrase|credentials?|(?:api|access|private|secret)key)|keys?|pass|pw|pat|auth|authorization|bearer|cookies?|jwt|dsn|sig|signature|webhook)$/;
/** A name that ends so holds something about the secret, not the secret. */
const ABOUT_WORD =
  /^(?:file|path|dir|sock|url|uri|endpoint|host|port|type|mode|methods?|name|user|username|enabled|disabled|limit|ttl|timeout|length|scopes?|provider|region|stdin)$/;
export const SWITCH_VALUE = /^(?:(?:bearer|basic) *|\$\{[^}]*\}|true|false|yes|no|on|off|none|null|0|1|)$/i;

export function wordsOfName(name: string): RegExpMatchArray | null {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g);
}

export function isSecretName(name: string): boolean {
  const words = wordsOfName(name);
  if (!words || /^(?:no|use|with|enable|disable|skip|require)$/.test(words[0]) || words.includes('public'))
    return false;
  if (words.includes('webhook')) return true;
  if (words.length > 1 && words.at(-1) === 'pwd') return true;
  return words.some((word) => SECRET_WORD.test(word)) && !ABOUT_WORD.test(words.at(-1)!);
}

/** The keys of data, and of no lock. */
const DATA_KEY = /^(?:sort|partition|cache|primary|foreign|row|group|index|range|shard|routing|order|lookup) keys?$/;

/** Such as SORT_KEY=description. */
function isHarmlessKey(name: string, value: string): boolean {
  const words = wordsOfName(name) ?? [];
  return (
    DATA_KEY.test(words.slice(-2).join(' ')) && !isSecretName(words.slice(0, -1).join('_')) && isOrdinaryValue(value)
  );
}

/** A password may hold a slash. Digits and a slash are a port and a path. With no password, a long user is a token. */
export const URL_PASSWORD =
  /(?<=\w:\/\/[^\s/:@]*:)(?!\d+\/)[^\s?#]+(?=@)|(?<=\w:\/\/[^\s/:@]*:)[^\s/]+(?=@)|(?<=\w:\/\/)(?=[\w-]*\d)[\w-]{16,}(?=:?@)/g;
/** `name=value` in a query, a connection string or a script, and `"name": "value"` in JSON. */
const INNER_PAIR =
  /(?<=^|[?&;,\s])([\w.-]+)=(?:"([^"]+)"|'([^']+)'|((?<=;\s*[\w.-]+=)[^;=]+(?=;|$)|[^&;\s"']+))|"([\w.-]+)"\s*:\s*"((?:[^"\\]|\\.)+)"/g;
const SCRIPT_FLAG = /^(?:-[a-z]*c|\/c|-command)$/i;
const SCRIPT_WORD = /(?:"[^"]*"|'[^']*'|[^\s"';&|])+/g;
/** Where a key is kept, which is no secret. Base64 can start with a slash too, but has no dot. */
export const KEY_FILE =
  /^(?:~|\.{1,2}|[A-Z]:)?[\\/]\S*(?:\.(?:json|pem|key|p12|pfx|crt|txt|ya?ml)|[\\/]\.\w+[\\/][\w.-]+)$/;
const WELL_KNOWN_TOKEN = /\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza)[\w-]{16,}/g;

/** What a server sees once it has decoded a Basic credential. With no password, the user name is the key. */
export function basicSecrets(encoded: string): string[] {
  let bytes: string;
  try {
    bytes = atob(encoded);
  } catch {
    return [];
  }
  const text = new TextDecoder().decode(bytesOfBinary(bytes));
  return [text, bytes].flatMap((pair) => {
    const colon = pair.indexOf(':');
    return colon < 0 ? [] : [pair.slice(colon + 1) || pair.slice(0, colon), pair];
  });
}

export class SecretFinder {
  readonly secrets: Secrets = {};

  /** The value with its secrets replaced by placeholders. */
  conceal(name: string, value: string): string {
    if (isSecretName(name) && !SWITCH_VALUE.test(value) && !KEY_FILE.test(value)) {
      const scheme = /^(?:Bearer|Basic|Token) +/i.exec(value)?.[0] ?? '';
      // A server may echo one field of a JSON credential, so its inner secrets are hunted too.
      if (value.startsWith('{')) this.concealParts(name, value);
      if (/cookie/i.test(name)) for (const [, part] of value.matchAll(/=([^;]+)/g)) this.keep(`${name}.value`, part!);
      if (/^basic/i.test(scheme))
        for (const part of basicSecrets(value.slice(scheme.length))) this.keep(`${name}.decoded`, part);
      return scheme + this.keep(name, value.slice(scheme.length));
    }
    return this.concealParts(name, value);
  }

  private concealParts(name: string, value: string): string {
    return value
      .replace(URL_PASSWORD, (password) => this.keep(`${name || 'url'}.password`, password))
      .replace(INNER_PAIR, (pair, ...groups: (string | undefined)[]) => {
        const key = (groups[0] ?? groups[4])!;
        const inner = (groups[1] ?? groups[2] ?? groups[3] ?? groups[5])!;
        // Azure Functions takes its key as `code` in the query.
        const isKeyCode = key === 'code' && /[?&]code=/.test(value) && looksGenerated(inner);
        if (!isSecretName(key) && key.toLowerCase() !== 'pwd' && !isKeyCode) return pair;
        const at = pair.lastIndexOf(inner);
        return (
          pair.slice(0, at) +
          this.conceal(isSecretName(key) ? key : isKeyCode ? 'code_key' : 'password', inner) +
          pair.slice(at + inner.length)
        );
      })
      .replace(WELL_KNOWN_TOKEN, (token) => this.keep(name || 'token', token));
  }

  concealArgs(args: readonly string[]): string[] {
    return args.map((arg, index) => {
      if (SCRIPT_FLAG.test(args[index - 1] ?? '') && /\s/.test(arg)) return this.concealScript(arg);
      const flag = /^--?([\w.-]+)$/.exec(args[index - 1] ?? '')?.[1];
      if (flag && isSecretName(flag) && !arg.startsWith('--')) return this.conceal(flag, arg);
      // `-u name:password` as curl takes it, and not docker's `-u 1000:1000`.
      const [, user, password = ''] = /^([\w.@-]+:)(?![\\/])(.+)$/.exec(arg) ?? [];
      if (/^(?:u|(?:proxy-)?user)$/.test(flag ?? '') && looksGenerated(password))
        return user + this.keep('password', password);
      // --token=x, NAME=x as docker takes it, and `Name: x` as a header.
      const [prefix, name] = /^(?:--?[\w-]+=)??-{0,2}([\w.-]+)(?:=|:(?!\/\/) *)/.exec(arg) ?? [];
      if (prefix && isSecretName(name!)) return prefix + this.conceal(name!, arg.slice(prefix.length));
      const outer = /^--?[\w-]+=/.exec(arg)?.[0];
      return outer ? outer + this.concealArgs([arg.slice(outer.length)])[0] : this.concealParts('', arg);
    });
  }

  /** The words of a shell's `-c` script are arguments too. */
  concealScript(script: string): string {
    let previous = '';
    return script.replace(SCRIPT_WORD, (word) => {
      const [, before = '', mark = '', inside = word] = /^([^"']*)(["'])([^]*)\2$/.exec(word) ?? [];
      const plain = before + inside;
      // A reference to a variable gives nothing away.
      const masked = /(?:^|[= ])\$\w+$/.test(plain) ? plain : this.concealArgs([previous, plain])[1]!;
      previous = plain.startsWith('-') ? plain : '';
      return masked.startsWith(before) ? before + mark + masked.slice(before.length) + mark : masked;
    });
  }

  private keep(name: string, secret: string): string {
    if (labelsIn(secret).length > 0) return secret;
    const label = freeLabel(this.secrets, name, secret);
    this.secrets[label] = secret;
    return placeholderOf(label);
  }
}

export interface Concealed<T extends Target = Target> {
  /** Safe to store and to show. */
  target: T;
  secrets: Secrets;
}

function concealStdio(target: StdioTarget, finder: SecretFinder): StdioTarget {
  const env = Object.entries(target.env).map(([name, value]) => [name, finder.conceal(name, value)] as const);
  const args = finder.concealArgs(target.args);
  // A URL or a whole command line in the command's place is a common mistake.
  const command = /\s|:\/\//.test(target.command) ? finder.concealScript(target.command) : target.command;
  // A secret may also stand where no name gives it away. Only exact copies can be put back later.
  const own = Object.values(finder.secrets);
  const masker = new Masker(finder.secrets);
  const hunt = (text: string): string => (own.some((secret) => text.includes(secret)) ? masker.text(text) : text);
  return {
    ...target,
    command,
    args: args.map(hunt),
    env: Object.fromEntries(env.map(([name, value]) => [name, hunt(value)])),
  };
}

function concealHttp(target: HttpTarget, finder: SecretFinder): HttpTarget {
  const { clientSecret, idToken } = target.oauth;
  return {
    ...target,
    url: finder.conceal('', target.url),
    headers: target.headers.map(([name, value]) => [name, finder.conceal(name, value)]),
    oauth: {
      ...target.oauth,
      ...(clientSecret && { clientSecret: finder.conceal('client_secret', clientSecret) }),
      ...(idToken && { idToken: finder.conceal('id_token', idToken) }),
    },
  };
}

/**
 * `inherited` holds further variables that the server will see, and so may echo.
 * `known` holds the values of placeholders that the target already has.
 */
export function concealTarget<T extends Target>(
  target: T,
  inherited: Record<string, string | undefined> = {},
  known: Secrets = {},
): Concealed<T> {
  const finder = new SecretFinder();
  for (const label of labelsIn(JSON.stringify(target)))
    if (Object.hasOwn(known, label)) finder.secrets[label] = known[label]!;
  const concealed = target.transport === 'http' ? concealHttp(target, finder) : concealStdio(target, finder);
  for (const [name, value = ''] of Object.entries(inherited))
    finder.conceal(isHarmlessKey(name, value) ? '' : name, value);
  return { target: concealed as T, secrets: finder.secrets };
}

export function revealTarget<T extends Target>({ target, secrets }: Concealed<T>): T {
  return JSON.parse(unmaskJson(JSON.stringify(target), secrets)) as T;
}

/** The labels of placeholders that have no value. */
export function missingSecrets(concealed: Concealed): string[] {
  return [...new Set(labelsIn(JSON.stringify(revealTarget(concealed))))];
}
