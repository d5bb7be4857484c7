/** The values that are tried in one place of the arguments, the most telling first. Only the validator says which are valid. */
import { JsonSpan } from '../json/span.ts';
import { membersOf, objectOf } from '../json/write.ts';
import type { Shape } from '../schema/shape.ts';
import { inPlaceOf, NO_HOST, NO_NAME } from './harmless.ts';

export type Kind =
  | 'plain'
  | `choice ${number}`
  | 'missing'
  | 'wrong type'
  | 'extra'
  | 'empty'
  | 'negative'
  | 'fraction'
  | 'boundary'
  | 'huge'
  | 'unicode'
  | 'surrogate'
  | 'quote'
  | 'path'
  | 'control'
  | 'punctuation'
  | 'word';

/** Without JSON text, the value is left out. */
export type Variant = [kind: Kind, json: string | undefined];

const MAX_CHOICES = 30;
const MAX_SIZE = 200_000;
const filler = (length: number): string => 'x'.repeat(length);
const GIANT = JSON.stringify(filler(1_100_000));
/** Below the depth at which common parsers give up on the whole request, its id included. */
const DEPTH = 100;

/** None of these does anything in a shell, a query or a file system, and none names a file that exists. */
const ODD_TEXTS: [Kind, string][] = [
  ['huge', filler(20_000)],
  ['unicode', 'é漢😀'],
  ['quote', `it's`],
  ['path', `../../${NO_NAME}`],
  ['quote', 'say "so'],
  ['control', `${NO_NAME}\0`],
  ['control', `${NO_NAME}\r\n\t`],
  ['punctuation', `${NO_NAME}([{*+?`],
  ['punctuation', '100% %s %zz'],
  ['path', `/${NO_NAME}/${NO_NAME}`],
  ['path', `..\\${NO_NAME}\\`],
  ['punctuation', `${NO_NAME} <&;|$#=,\``],
  ['unicode', 'e\u0301 İß \u202eאב\u200b\u2028\ufeff'],
  // What is left of an emoji when a host cuts text short.
  ['surrogate', '\ud83d'],
  ['word', 'constructor'],
  ['huge', filler(300)],
  ['huge', `${'a'.repeat(40)}!`],
];

const ODD_NUMBERS: Variant[] = [
  ['empty', '0'],
  ['negative', '-1'],
  ['huge', '9007199254740993'],
  ['fraction', '1.5'],
  ['huge', '2147483648'],
  ['boundary', '2'],
  ['huge', '1000'],
  ['huge', '1000000'],
  ['negative', '-9007199254740993'],
  ['huge', '18446744073709551616'],
  ['huge', '1e308'],
  ['fraction', '1e-7'],
  ['boundary', '1.0'],
  ['empty', '-0'],
];

/** A bound and its neighbours, exact at any size. */
function around(bound: string | undefined): string[] {
  if (bound === undefined) return [];
  if (/^-?\d+$/.test(bound)) return [0n, 1n, -1n].map((step) => String(BigInt(bound) + step));
  return [bound, ...[1, -1].map((step) => JSON.stringify(Number(bound) + step))];
}

const sizesAround = (...bounds: (string | undefined)[]): number[] =>
  bounds
    .flatMap(around)
    .map(Number)
    .filter((size) => Number.isInteger(size) && size >= 0 && size <= MAX_SIZE);

function ofText({ limits, format, pattern }: Shape, plain: string, isOutermost: boolean): Variant[] {
  const text = JsonSpan.of(plain).string ?? '';
  const variant = (kind: Kind, odd: string): Variant => [kind, JSON.stringify(inPlaceOf(text, odd))];
  const isAddress = text.includes(NO_HOST);
  const most = Number(limits.maxLength ?? Infinity);
  // Text that is refused for its length would never reach the code behind the check.
  const fitted = (odd: string): string => odd.padEnd(Math.min(Number(limits.minLength ?? 0), MAX_SIZE), 'x');
  const pieces = ODD_TEXTS.flatMap(([kind, odd]): Variant[] =>
    odd.length > most && kind !== 'huge'
      ? [...odd.replace(/[\w ./*?]/g, '')].map((char) => variant(kind, fitted(char)))
      : [],
  );
  return [
    ['empty', '""'],
    ...sizesAround(limits.maxLength, limits.minLength).map((size) => variant('boundary', filler(size))),
    ...((format ?? pattern) !== undefined || isAddress ? [['word', '"not in its format"'] satisfies Variant] : []),
    ...ODD_TEXTS.map(([kind, odd]) => variant(kind, fitted(odd))),
    ['empty', '" "'],
    ...(/^\d{4}-\d\d-\d\d/.test(text)
      ? ['2026-02-30', '0001-01-01', '9999-12-31'].map((day) => variant('boundary', day + text.slice(10)))
      : []),
    // A number names a host too.
    ...(isAddress ? [] : [variant('word', '-1'), ...pieces]),
    ...(isOutermost && !isAddress ? [['huge', GIANT] satisfies Variant] : []),
  ];
}

function ofNumber({ limits }: Shape): Variant[] {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = limits;
  const bounds = [maximum, minimum, exclusiveMaximum, exclusiveMinimum, multipleOf].flatMap(around);
  return [...ODD_NUMBERS.slice(0, 3), ...bounds.map((json): Variant => ['boundary', json]), ...ODD_NUMBERS.slice(3)];
}

function ofArray({ limits, isUnique }: Shape, plain: string): Variant[] {
  const first = JsonSpan.of(plain).items[0];
  const item = first?.raw ?? 'null';
  const nth = (index: number): string => {
    if (!isUnique || !first) return item;
    if (first.type === 'number') return String(index + 1);
    return first.type === 'string' ? JSON.stringify(inPlaceOf(first.string!, `${NO_NAME}${index}`)) : item;
  };
  const sized = (kind: Kind, sizes: number[]): Variant[] =>
    sizes
      .filter((size) => size * item.length <= MAX_SIZE)
      .map((length) => [kind, `[${Array.from({ length }, (_, index) => nth(index)).join(',')}]`]);
  return [
    ['empty', '[]'],
    ...sized('boundary', sizesAround(limits.maxItems, limits.minItems)),
    ['boundary', `[${item},${item}]`],
    ...sized('huge', [2000, 150]),
  ];
}

function ofObject(plain: string): Variant[] {
  const withKey = (key: string, json: string): string => objectOf([...membersOf(plain), [key, json]]);
  return [
    ['empty', '{}'],
    ['extra', withKey(NO_NAME, 'true')],
    ['extra', withKey('', '"é"')],
    ['huge', withKey(NO_NAME, `${'{"a":'.repeat(DEPTH)}1${'}'.repeat(DEPTH)}`)],
  ];
}

function ownVariants(shape: Shape, plain: string, depth: number): Variant[] {
  switch (shape.control) {
    case 'enum':
      return [
        ['word', `"${NO_NAME}"`],
        ...shape.options.slice(0, MAX_CHOICES).map(({ json }, index): Variant => [`choice ${index}`, json]),
        ['empty', '""'],
        ['negative', '-1'],
      ];
    case 'boolean':
      return [
        ['choice 1', 'true'],
        ['choice 0', 'false'],
      ];
    case 'number':
    case 'integer':
      return ofNumber(shape);
    case 'array':
      return ofArray(shape, plain);
    case 'object':
      return ofObject(plain);
    case 'string':
      return ofText(shape, plain, depth === 1);
    default:
      return [...ofText(shape, plain, false), ...ofObject('{}'), ...ODD_NUMBERS.slice(0, 4)];
  }
}

/** A minimum of 0 is the empty value too. Under two kinds, it would break the server twice and count as two faults. */
function withoutTwins(variants: Variant[]): Variant[] {
  const named = new Set(variants.flatMap(([kind, json]) => (kind === 'boundary' ? [] : json)));
  return variants.filter(([kind, json]) => kind !== 'boundary' || !named.has(json));
}

/** `plain` is an ordinary value for the place, and `depth` is 0 for the arguments as a whole, which stay an object. */
export function variantsOf(shape: Shape, plain: string, depth: number): Variant[] {
  if (depth === 0) return [['plain', plain], ...ofObject(plain)];
  const { type } = JsonSpan.of(plain);
  const others = [`"${NO_NAME}"`, '[]', 'null', plain.includes(NO_HOST) ? '{}' : '7', '{}', 'true']
    .filter((json) => JsonSpan.of(json).type !== type)
    .concat(type === 'number' || type === 'boolean' ? JSON.stringify(plain) : [])
    .map((json): Variant => ['wrong type', json]);
  const own = withoutTwins(ownVariants(shape, plain, depth));
  return [
    ['plain', plain],
    ...own.slice(0, 3),
    ['missing', undefined],
    others[0]!,
    ...own.slice(3, 8),
    ...others.slice(1),
    ...own.slice(8),
  ];
}
