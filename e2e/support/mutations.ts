/** Damages valid input in the ways that editors, crashes and other programs do. */
import fc from 'fast-check';
import { JsonSpan } from '../../shared/json/span.ts';
import { tryParse } from '../../shared/json/value.ts';

const nested = (open: string, close: string, depth: number) => `${open.repeat(depth)}1${close.repeat(depth)}`;
const NAMES = ['__proto__', 'toString', 'constructor', 'valueOf', 'toJSON', 'length', ''];
const VALUES = [
  ...'null true 0 -1 1.5 1e999 -1e999 1e300 9007199254740993 "x" "\\ud800" "\\n" "(" "%" [] {} [null] [[]] [{}] {"a":null}'.split(
    ' ',
  ),
  ...NAMES.flatMap((name) => [`"${name}"`, `{"${name}":1}`, `[{"${name}":{}}]`]),
  ...[900, 12_000].flatMap((depth) => [nested('[', ']', depth), nested('{"a":', '}', depth)]),
];

type Edit = (text: string) => string;

function spansIn(span: JsonSpan, depth: number = 0): JsonSpan[] {
  const children = span.isContainer && depth < 12 ? Array.from(span.children()) : [];
  return [span, ...children.flatMap((child) => spansIn(child, depth + 1))];
}

/** Changes one value of a JSON text. A string that holds JSON, as a record's `raw` does, is mostly changed within. */
function withValue(json: string, [pick = 0, ...picks]: number[], change: Edit): string {
  const spans = spansIn(JsonSpan.of(json));
  const holders = spans.filter(({ string }) => /^[{[]/.test(string ?? '') && tryParse(string!));
  const isWithin = holders.length > 0 && pick % 3 > 0;
  const choices = isWithin ? holders : spans;
  const { start, raw, string } = choices[Math.floor(pick / 3) % choices.length]!;
  const changed = isWithin ? JSON.stringify(withValue(string!, picks, change)) : change(raw);
  return json.slice(0, start) + changed + json.slice(start + raw.length);
}

const inSomeLine = (text: string, pick: number, edit: (line: string, lines: string[]) => string) => {
  const lines = text.split('\n');
  return lines.with(pick % lines.length, edit(lines[pick % lines.length]!, lines)).join('\n');
};

const place = fc.noBias(fc.nat(1e6));
const value = fc.noBias(fc.constantFrom(...VALUES));
const valueChange = fc.oneof(
  value.map(
    (json): Edit =>
      () =>
        json,
  ),
  value.map(
    (json): Edit =>
      () =>
        json,
  ),
  fc.tuple(fc.constantFrom(...NAMES), value).map(
    ([name, json]): Edit =>
      (raw) =>
        raw.replace(/^\{(?=\s*")/, () => `{"${name}":${json},`),
  ),
  fc.constantFrom(...NAMES).map(
    (name): Edit =>
      (raw) =>
        raw.replace(/(?<=^\{\s*")[^"]*/, name),
  ),
  fc.constant<Edit>((raw) => `[${raw},${raw}]`),
);

const jsonEdit = fc.tuple(place, place, place, valueChange).map(([line, outer, inner, change]): Edit => {
  const edit: Edit = (json) => withValue(json, [outer, inner], change);
  const inLine: Edit = (text) =>
    text.replace(/\{.*\}(?= \{ metadata)|^\{.*\}$/, (json) => (tryParse(json) ? edit(json) : json));
  return (text) => (tryParse(text) ? edit(text) : inSomeLine(text, line, inLine));
});

const junk = fc.oneof(
  fc.constantFrom(...'"\'{}[]\n\r\\:,=#$\0\ufeff'),
  fc.string({ unit: 'binary', maxLength: 3 }),
  value,
);
const textEdit = fc.oneof(
  place.map(
    (at): Edit =>
      (text) =>
        text.slice(0, at % (text.length + 1)),
  ),
  fc.tuple(place, fc.nat(20), junk).map(([at, length, put]): Edit => (text) => {
    const from = at % (text.length + 1);
    return text.slice(0, from) + put + text.slice(from + length);
  }),
  fc.tuple(place, place).map(
    ([to, from]): Edit =>
      (text) =>
        inSomeLine(text, to, (_, lines) => lines[from % lines.length]!),
  ),
  place.map(
    (at): Edit =>
      (text) =>
        inSomeLine(text, at, () => ''),
  ),
);

export const mutationsOf = (text: string, most: number = 4): fc.Arbitrary<string> =>
  fc
    .array(fc.oneof({ arbitrary: jsonEdit, weight: 3 }, { arbitrary: textEdit, weight: 1 }), {
      minLength: 1,
      maxLength: most,
      size: 'max',
    })
    .map((edits) => edits.reduce((all, edit) => edit(all), text));

/** A refusal is ours. A TypeError, or a stack overflow, is a crash even when it is caught and shown. */
export const CRASH =
  /Cannot (?:read|convert|destructure|set)|is not (?:a function|iterable)|call stack|Invalid (?:time|array|string)|\[object Object\]/;
