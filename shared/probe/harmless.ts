/** Keeps real hosts and files out of the values that a schema's examples, defaults and patterns lead to. */
import { JsonSpan } from '../json/span.ts';
import { objectOf } from '../json/write.ts';

/** Reserved by RFC 6761: it never resolves. */
export const NO_HOST = 'example.invalid';
/** The name of no file and no command. */
export const NO_NAME = 'tapline-probe';

const ROLES = {
  url: /(?:ur[li]|link|href|endpoint|website|webhook)s?$/i,
  host: /(?:host(?:_?name)?|domain|server|proxy|addr(?:ess)?|(?:^|_)ip)s?$/i,
  path: /(?:path|file(?:_?name)?|dir(?:ectory)?|folder|cwd|root|source|destination)s?$/i,
};
/** What the example of a string is when its schema says nothing. */
const PLAIN = /^\d*examplex*$/;
const RESERVED_ADDRESS = /^(?:192\.0\.2\.1|2001:db8::1)$/;

function harmlessText(text: string, name: string, isChoice: boolean): string {
  if (RESERVED_ADDRESS.test(text)) return text;
  if (/^\d{1,3}(?:\.\d{1,3}){3}(?:[:/]\d+)?$/.test(text)) return '192.0.2.1';
  if (/^[\da-f]*(?:::|(?::[\da-f]+){6}:)[\da-f:]*$/i.test(text)) return '2001:db8::1';
  if (/^file:/i.test(text)) return `file:///${NO_NAME}`;
  const remote = text
    .replace(/(\w:\/\/)[^/\s?#]*/g, `$1${NO_HOST}`)
    .replace(/@[\w-]+(?:\.[\w-]+)+/g, `@${NO_HOST}`)
    .replace(/^(?:localhost|(?:[\w-]+\.)+(?:com|org|net|edu|gov|local|internal))(?=$|[:/])/i, NO_HOST);
  if (remote.includes(NO_HOST) || isChoice) return remote;
  const isPlain = PLAIN.test(text);
  if (ROLES.url.test(name) && (isPlain || text.includes('.'))) return `https://${NO_HOST}/`;
  if (ROLES.host.test(name) && (isPlain || text.includes('.'))) return NO_HOST;
  const isPath =
    /^(?:[/\\~]|\.\.?(?:$|[/\\])|[a-z]:\\)/i.test(text) || (ROLES.path.test(name) && (isPlain || /[./\\]/.test(text)));
  // A pattern may ask for the leading slash or the extension.
  return isPath ? `${text.startsWith('/') ? '/' : ''}${NO_NAME}${/\.\w{1,5}$/.exec(text)?.[0] ?? ''}` : text;
}

function choicesIn(schema: JsonSpan): string[] {
  const own = schema.key === 'enum' ? schema.items : schema.key === 'const' ? [schema] : [];
  return [...own.flatMap((choice) => choice.string ?? []), ...[...schema.children()].flatMap(choicesIn)];
}

/** `name` is that of the argument that holds the value. An enum's "/" is an operator and no path, so choices only lose their hosts. */
export function defuserOf(schema: JsonSpan): (json: string, name: string) => string {
  const choices = new Set(choicesIn(schema));
  const defuse = (value: JsonSpan, name: string): string => {
    if (value.type === 'object') return objectOf(value.members.map((one) => [one.key!, defuse(one, one.key!)]));
    if (value.type === 'array') return `[${value.items.map((item) => defuse(item, name)).join(',')}]`;
    const text = value.string;
    return text === undefined ? value.raw : JSON.stringify(harmlessText(text, name, choices.has(text)));
  };
  return (json, name) => defuse(JsonSpan.of(json), name);
}

/** Odd text in the place of a plain value. Where that names a host, the host stays the one that does not exist. */
export function inPlaceOf(plain: string, odd: string): string {
  if (!plain.includes(NO_HOST)) return odd;
  if (plain.includes('://')) return `${plain.slice(0, plain.indexOf(NO_HOST))}${NO_HOST}/${odd}`;
  return `${odd.replace(/[/\\?#\0\s]/g, '-')}${plain.includes('@') ? '@' : '.'}${NO_HOST}`;
}

/** The odd characters of text that may not be cut, of which none names a file or a host by itself. */
export const harmlessCharsOf = (text: string): string[] =>
  text.includes(NO_HOST) ? [] : [...new Set(text.replace(/[\w ./\\~*?@:-]/g, ''))];

/** Cut short, such text could become "/", ".." or another host's name. */
export const mayBeCut = (text: string): boolean => !/[./\\~*?@:]/.test(text) || text.length === 1;
