/**
 * What the user has typed. A field with no entry is not sent; nothing is filled in, coerced or refused.
 * A value keeps its text as it was typed, so that `1.0` and `-` stay what they are.
 */
import { formatCount } from '../format.ts';
import { JsonSpan } from '../json/span.ts';
import { syntaxProblem } from '../json/value.ts';
import { compact, indent, objectOf } from '../json/write.ts';
import { MAX_NESTING } from '../limits.ts';

interface Picked {
  /** The branch chosen in each of its unions. */
  choices?: number[];
  /** What was typed in the branches that were left, by their choices. */
  aside?: Record<string, Value>;
}

/** `as` says how `text` becomes JSON: quoted, as a number literal, or as it is. */
export type TextValue = Picked & { as: 'string' | 'number' | 'json'; text: string; isFile?: boolean };
/** `isKept` is set when an empty object is what the user asked for. */
export type ObjectValue = Picked & { as: 'object'; entries: Entry[]; isKept?: boolean };
export type ArrayValue = Picked & { as: 'array'; items: Value[] };
export type Value = TextValue | ObjectValue | ArrayValue;
/** `isFree` marks a key that the user types, which stays its own row even while it spells a property's name. */
export type Entry = Value & { name: string; isFree?: boolean };

/** What the user has typed for one tool, in one of the two views. */
export type Draft = FormDraft | JsonDraft;
export type FormDraft = { view: 'form'; entries: Entry[] } & Picked;
/** `form` is what it was made from, with the branches that JSON cannot hold. */
type JsonDraft = { view: 'json'; text: string; form?: FormDraft };

export const EMPTY_DRAFT: FormDraft = { view: 'form', entries: [] };

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** Values are never changed in place, so a keystroke writes out only its own branch of the tree again. */
const written = new WeakMap<Value, string | undefined>();

function write(value: Value): string | undefined {
  if (value.as === 'object') {
    const members = value.entries.map((entry) => [entry.name, jsonOf(entry)] as const);
    return members.some(([, json]) => json === undefined) ? undefined : objectOf(members as [string, string][]);
  }
  if (value.as === 'array') {
    const items = value.items.map(jsonOf);
    return items.includes(undefined) ? undefined : `[${items.join(',')}]`;
  }
  const { as, text } = value;
  if (as === 'json') return syntaxProblem(text) ? undefined : compact(text);
  return as === 'number' && NUMBER.test(text.trim()) ? text.trim() : JSON.stringify(text);
}

/** Undefined when a JSON field in it does not hold JSON. Text in a number field goes out as a string. */
export function jsonOf(value: Value): string | undefined {
  if (!written.has(value)) written.set(value, write(value));
  return written.get(value);
}

/** An entry keeps only its name, so a key with needless escapes would not be written back as it was. */
function hasPlainKeys({ raw, start, members }: JsonSpan): boolean {
  return members.every((member, index) => {
    const from = (members[index - 1]?.end ?? start) - start;
    return raw.startsWith(JSON.stringify(member.key), raw.indexOf('"', from));
  });
}

/** The inverse of jsonOf. It needs no schema: what does not fit its control is drawn as JSON. */
export function valueOf(span: JsonSpan): Value {
  if (span.type === 'object' && hasPlainKeys(span))
    return {
      as: 'object',
      entries: span.members.map((member) => Object.assign(valueOf(member), { name: member.key! })),
      isKept: true,
    };
  if (span.type === 'array') return { as: 'array', items: span.items.map(valueOf) };
  if (span.type === 'string' && JSON.stringify(span.string) === span.raw) return { as: 'string', text: span.string! };
  return { as: span.type === 'number' ? 'number' : 'json', text: span.raw };
}

/** A draft has one root, so that its arguments are written out once. */
const roots = new WeakMap<FormDraft, ObjectValue>();

export function rootOf(draft: FormDraft): ObjectValue {
  const { entries, choices, aside } = draft;
  if (!roots.has(draft)) roots.set(draft, { as: 'object', entries, choices, aside, isKept: true });
  return roots.get(draft)!;
}

export function draftOf(root: Value | undefined): FormDraft {
  if (root?.as !== 'object') return EMPTY_DRAFT;
  const draft: FormDraft = { view: 'form', entries: root.entries, choices: root.choices, aside: root.aside };
  if (root.isKept) roots.set(draft, root);
  return draft;
}

export type Arguments = { json: string; problem?: undefined } | { json?: undefined; problem: string };

export function argumentsOf(draft: Draft): Arguments {
  if (draft.view === 'json') {
    const problem = draft.text.trim() ? syntaxProblem(draft.text) : undefined;
    if (problem) return { problem: `The arguments are not JSON: ${problem}` };
    return JsonSpan.of(draft.text).depth > MAX_NESTING
      ? { problem: `The arguments are nested more than ${formatCount(MAX_NESTING)} levels deep.` }
      : { json: compact(draft.text) || '{}' };
  }
  const json = jsonOf(rootOf(draft));
  return json === undefined
    ? { problem: `${draft.entries.find((entry) => jsonOf(entry) === undefined)!.name} is not JSON yet.` }
    : { json };
}

/** Switches view without changing the arguments. Undefined when the other view cannot hold them. */
export function inView(draft: Draft, view: Draft['view']): Draft | undefined {
  if (draft.view === view) return draft;
  const { json } = argumentsOf(draft);
  if (json === undefined) return undefined;
  if (draft.view === 'form') return { view: 'json', text: indent(json), form: draft };
  if (draft.form && argumentsOf(draft.form).json === json) return draft.form;
  const root = valueOf(JsonSpan.of(json));
  return root.as === 'object' ? draftOf(root) : undefined;
}

export const draftFrom = (json: string): Draft =>
  inView({ view: 'json', text: json }, 'form') ?? { view: 'json', text: json };

/** The text of each field that holds text. */
export function textsOf({ entries }: FormDraft): Record<string, string> {
  return Object.fromEntries(entries.flatMap((entry) => ('text' in entry ? [[entry.name, entry.text]] : [])));
}
