/** Finds the secrets in a server's settings, by the names of their variables and flags and by their shape. */
import type { Target } from '../servers/settings.ts';
import { freeLabel, labelsIn, Masker, placeholderOf, type Secrets, unmaskJson } from './masker.ts';

const SECRET_WORD =
  /^(?:\w*(?:token|secrets?|password|passwd|passphrase|credentials?|(?:api|access|private|secret)key)|keys?|pass|pw|pat|auth|authorization|bearer|cookies?|jwt|dsn|sig|signature|webhook)$/;
/** A name that ends so holds something about the secret, not the secret. */
const ABOUT_WORD =
  /^(?:file|path|dir|sock|url|uri|endpoint|host|port|type|mode|method|name|user|username|enabled|disabled|limit|ttl|timeout|length|scopes?|provider|region|stdin)$/;
const SWITCH_VALUE = /^(?:true|false|yes|no|on|off|none|null|0|1|)$/i;

export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g);
  if (!words || words[0] === 'no' || words.includes('public')) return false;
  if (words.includes('webhook')) return true;
  if (words.length > 1 && words.at(-1) === 'pwd') return true;
  return words.some((word) => SECRET_WORD.test(word)) && !ABOUT_WORD.test(words.at(-1)!);
}

const URL_PASSWORD = /(?<=\w:\/\/[^\s/:@]*:)[^\s/]+(?=@)/g;
/** `name=value` in a query or connection string, and `"name": "value"` in JSON. */
const INNER_PAIR = /(?<=^|[?&;,\s])([\w.-]+)=([^&;\s"']+)|"([\w.-]+)"\s*:\s*"((?:[^"\\]|\\.)+)"/g;
const WELL_KNOWN_TOKEN = /\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza)[\w-]{16,}/g;

export class SecretFinder {
  readonly secrets: Secrets = {};

  /** The value with its secrets replaced by placeholders. */
  conceal(name: string, value: string): string {
    if (isSecretName(name) && !SWITCH_VALUE.test(value)) {
      const scheme = /^(?:Bearer|Basic|Token) +/i.exec(value)?.[0] ?? '';
      // A server may echo one field of a JSON credential, so its inner secrets are hunted too.
      if (value.startsWith('{')) this.concealParts(name, value);
      return scheme + this.keep(name, value.slice(scheme.length));
    }
    return this.concealParts(name, value);
  }

  private concealParts(name: string, value: string): string {
    return value
      .replace(URL_PASSWORD, (password) => this.keep(`${name || 'url'}.password`, password))
      .replace(INNER_PAIR, (pair, ...groups: (string | undefined)[]) => {
        const key = (groups[0] ?? groups[2])!;
        const inner = (groups[1] ?? groups[3])!;
        if (!isSecretName(key) && key.toLowerCase() !== 'pwd') return pair;
        const at = pair.lastIndexOf(inner);
        return (
          pair.slice(0, at) + this.conceal(isSecretName(key) ? key : 'password', inner) + pair.slice(at + inner.length)
        );
      })
      .replace(WELL_KNOWN_TOKEN, (token) => this.keep(name || 'token', token));
  }

  concealArgs(args: readonly string[]): string[] {
    return args.map((arg, index) => {
      const flag = /^--?([\w.-]+)$/.exec(args[index - 1] ?? '')?.[1];
      if (flag && isSecretName(flag) && !arg.startsWith('--')) return this.conceal(flag, arg);
      // --token=x, NAME=x as docker takes it, and `Name: x` as a header.
      const [prefix, name] = /^(?:--?[\w-]+=)??-{0,2}([\w.-]+)(?:=|:(?!\/\/) *)/.exec(arg) ?? [];
      if (prefix && isSecretName(name!)) return prefix + this.conceal(name!, arg.slice(prefix.length));
      const outer = /^--?[\w-]+=/.exec(arg)?.[0];
      return outer ? outer + this.concealArgs([arg.slice(outer.length)])[0] : this.concealParts('', arg);
    });
  }

  private keep(name: string, secret: string): string {
    if (labelsIn(secret).length > 0) return secret;
    const label = freeLabel(this.secrets, name, secret);
    this.secrets[label] = secret;
    return placeholderOf(label);
  }
}

export interface Concealed {
  /** Safe to store and to show. */
  target: Target;
  secrets: Secrets;
}

/** `inherited` holds further variables that the server will see, and so may echo. */
export function concealTarget(target: Target, inherited: Record<string, string | undefined> = {}): Concealed {
  const finder = new SecretFinder();
  const env = Object.entries(target.env).map(([name, value]) => [name, finder.conceal(name, value)] as const);
  const args = finder.concealArgs(target.args);
  // A secret may also stand where no name gives it away. Only exact copies can be put back later.
  const own = Object.entries(finder.secrets);
  const masker = new Masker(finder.secrets);
  const hunt = (text: string): string => (own.some(([, secret]) => text.includes(secret)) ? masker.text(text) : text);
  const concealed = {
    ...target,
    args: args.map(hunt),
    env: Object.fromEntries(env.map(([name, value]) => [name, hunt(value)])),
  };
  for (const [name, value] of Object.entries(inherited)) finder.conceal(name, value ?? '');
  return { target: concealed, secrets: finder.secrets };
}

export function revealTarget({ target, secrets }: Concealed): Target {
  return JSON.parse(unmaskJson(JSON.stringify(target), secrets)) as Target;
}

/** The labels of placeholders that have no value. */
export function missingSecrets(concealed: Concealed): string[] {
  return [...new Set(labelsIn(JSON.stringify(revealTarget(concealed))))];
}
