/** Finds secrets in free text, by their shape or by the name before them. */
import { URL_PASSWORD } from './conceal.ts';
import { concealNamed, isStandIn, type Keep, kindOfField, kindOfName } from './credentials.ts';
import { looksGenerated } from './plain-words.ts';
import { kindOfSecretIn } from './shapes.ts';

/** One pass that spares most text all the others. */
export const SUSPECT =
  /pass|pwd|secret|token|key|cookie|credential|authorization|verifier|bearer|jwt|eyJ|@|=|gh[pousr]_|_pat_|glpat-|xox|k_live_|k_test_|AIza|AKIA|npm_|sk-/i;

const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[rn]|[A-Z][\w-]{1,20}: [ -[]{1,80}){0,12})([A-Za-z\d+/](?:[A-Za-z\d+/=\s\\]{18,20000}[A-Za-z\d+/=]))/g;
const JWT = /(?<![\w-])eyJ[\w-]{8,9000}\.(?:eyJ[\w-]{1,50000}\.[\w-]*|[\w-]{0,9000}(?:\.[\w-]{1,50000}){3})/g;
const PREFIX = '(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza|AKIA|npm_)';
/** It may follow a colour code or an escape, but does not begin in the middle of a word. */
const PREFIXED = new RegExp(
  String.raw`${PREFIX}(?<=(?:^|[^\w-]|[[;]\d+m|%[\dA-F]{2}|\\[nt])${PREFIX})[\w-]{16,9000}`,
  'g',
);
const BEARER = /\b(Bearer +)([\w.~+/-]{8,50000}=*)/gi;
const URL_REST = /:\/\/[^\s"'<>\\]{1,2000}/g;
const QUERY_PAIR = /((?:[?&]|^(?=\w{1,40}=[^\s&]*&))([\w.-]{1,100})=)([^&#\s"'<>\\]+)/g;
const NAMED =
  /(?<![\w.-])([\w.-]{0,80}?(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|cookie|credentials?|authorization|verifier|jwt))(\\*["']?[ \t]{0,9}[:=][ \t]{0,9})(?:"((?:[^"\\\n]|\\.){1,9000})"|'([^'\n]{1,9000})'|\\+"([^"\\\n]{1,9000})(?=\\+")|((?:(?:Bearer|Basic|Token) +)?[^\s"'`,;&\\]+))/gi;

/** A key's lines come as a record each on stderr. */
export const opensPrivateKey = (line: string): boolean =>
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]*-----\s*$/.test(line);

function kindOfToken(word: string): string | undefined {
  const known = kindOfSecretIn(word)?.replace(/^an? /, '');
  // A short prefix turns up by chance in base64, and in names such as sk-learn-pipeline.
  const isLikely = /^AKIA[A-Z\d]{16}$/.test(word) || (!/^(?:A|npm_)/.test(word) && /\d.*\d/.test(word));
  return known ?? (isLikely ? 'API token' : undefined);
}

/** Without quotes, `token = lexer.next()` and `password: expired` are code and prose. */
function isAssignedSecret(name: string, separator: string, value: string): boolean {
  const isVariable = separator === '=' && name === name.toUpperCase();
  const isCode =
    /^[\w.]*[([{]|^[=>]/.test(value) || /(\w*)\)*$/.exec(value.slice(-100))![1]!.toLowerCase() === name.toLowerCase();
  if (isCode && !isVariable) return false;
  return separator === '=' || value.includes(' ') || (looksGenerated(value) && /\d/.test(value));
}

function concealPairs(text: string, keep: Keep): string {
  return text.replace(NAMED, (pair, name: string, separator: string, ...values: (string | undefined)[]) => {
    const quoted = values[0] ?? values[1] ?? values[2];
    const value = quoted ?? values[3]!;
    const kind = kindOfName(name);
    if (!kind || (quoted === undefined && !isAssignedSecret(name, separator, value))) return pair;
    const at = pair.lastIndexOf(value);
    return pair.slice(0, at) + concealNamed(kind, name.replace(/^-+/, ''), value, keep) + pair.slice(at + value.length);
  });
}

function concealUrlPassword(rest: string, keep: Keep): string {
  if (!rest.includes('@') || rest.startsWith('://[')) return rest;
  const conceal = (secret: string): string =>
    isStandIn(secret) || /^\d+,/.test(secret) ? secret : keep({ kind: 'URL password', name: 'url.password', secret });
  return `x${rest}`.replace(URL_PASSWORD, conceal).slice(1);
}

export function concealInText(text: string, keep: Keep): string {
  if (!SUSPECT.test(text)) return text;
  const shaped = text
    .replace(
      PRIVATE_KEY,
      (_, armour: string, secret: string) => armour + keep({ kind: 'private key', name: 'private-key', secret }),
    )
    .replace(URL_REST, (rest) => concealUrlPassword(rest, keep))
    .replace(QUERY_PAIR, (pair, start: string, name: string, value: string) => {
      const kind = kindOfField(name, value);
      return kind ? start + concealNamed(kind, name, value, keep) : pair;
    })
    .replace(JWT, (secret) => keep({ kind: 'JWT', name: 'jwt', secret }))
    .replace(PREFIXED, (secret) => {
      const kind = kindOfToken(secret);
      return kind ? keep({ kind, name: 'token', secret }) : secret;
    })
    .replace(BEARER, (whole, scheme: string, secret: string) =>
      looksGenerated(secret) ? scheme + keep({ kind: 'bearer token', name: 'bearer', secret }) : whole,
    );
  return concealPairs(shaped, keep);
}

/** The first line and the headers of an HTTP message. */
export function concealInHead(head: string, keep: Keep): string {
  const fields = head.replace(/(\n([^:\r\n]+): ?)([^\r\n]*)/g, (line, start: string, name: string, value: string) => {
    const kind = kindOfField(name, value);
    if (!kind || isStandIn(value.replace(/^\w+ +/, ''))) return line;
    const masked = concealNamed(kind, name, value, keep);
    // A credential header goes whatever its value looks like.
    return start + (masked !== value || value.includes('[masked:') ? masked : keep({ kind, name, secret: value }));
  });
  return concealInText(fields, keep);
}
