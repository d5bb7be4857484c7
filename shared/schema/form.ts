/**
 * The form model. A field with no entry is not sent; nothing is filled in, coerced or refused.
 * An entry keeps the text as it was typed, so that `1.0` and `-` stay what they are.
 */
import { JsonSpan } from '../json/span.ts';
import { syntaxProblem } from '../json/value.ts';
import { compact, indent, membersOf, objectOf } from '../json/write.ts';
import type { Field } from './fields.ts';

export interface Entry {
  name: string;
  /** How `text` becomes JSON: quoted, as a number literal, or as it is. */
  as: 'string' | 'number' | 'json';
  text: string;
}

/** What the user has typed for one tool, in one of the two views. */
export type Draft = { view: 'form'; entries: Entry[] } | { view: 'json'; text: string };

export const EMPTY_DRAFT: Draft = { view: 'form', entries: [] };

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

const isNumberLiteral = (text: string): boolean => NUMBER.test(text);

/** Undefined when a JSON field does not hold JSON. Text in a number field goes out as a string. */
export function jsonOfEntry({ as, text }: Entry): string | undefined {
  if (as === 'json') return syntaxProblem(text) ? undefined : compact(text);
  return as === 'number' && isNumberLiteral(text.trim()) ? text.trim() : JSON.stringify(text);
}

export type Arguments = { json: string; problem?: undefined } | { json?: undefined; problem: string };

export function argumentsOf(draft: Draft): Arguments {
  if (draft.view === 'json') {
    const problem = draft.text.trim() ? syntaxProblem(draft.text) : undefined;
    return problem ? { problem: `The arguments are not JSON: ${problem}` } : { json: compact(draft.text) || '{}' };
  }
  const members = draft.entries.map((entry) => [entry.name, jsonOfEntry(entry)] as const);
  const broken = members.find(([, json]) => json === undefined);
  return broken ? { problem: `${broken[0]} is not JSON yet.` } : { json: objectOf(members as [string, string][]) };
}

/** Sets or removes an entry. A new one takes its place in the schema's order. */
export function withEntry(
  entries: Entry[],
  fields: Field[],
  name: string,
  value: Omit<Entry, 'name'> | undefined,
): Entry[] {
  if (!value) return entries.filter((entry) => entry.name !== name);
  const existing = entries.findLastIndex((entry) => entry.name === name);
  if (existing >= 0) return entries.with(existing, { name, ...value });
  const later = new Set(fields.slice(fields.findIndex((field) => field.name === name) + 1).map((field) => field.name));
  const before = entries.findIndex((entry) => later.has(entry.name));
  return entries.toSpliced(before < 0 ? entries.length : before, 0, { name, ...value });
}

function entryOf(name: string, json: string, field: Field | undefined): Entry {
  const { string, type } = JsonSpan.of(json);
  if (field?.control === 'string' && string !== undefined && JSON.stringify(string) === json)
    return { name, as: 'string', text: string };
  if ((field?.control === 'number' || field?.control === 'integer') && type === 'number')
    return { name, as: 'number', text: json };
  return { name, as: 'json', text: compact(json) };
}

/** Switches view without changing the arguments. Undefined when the other view cannot hold them. */
export function inView(draft: Draft, view: Draft['view'], fields: Field[]): Draft | undefined {
  if (draft.view === view) return draft;
  const { json } = argumentsOf(draft);
  if (json === undefined) return undefined;
  if (view === 'json') return { view, text: indent(json) };
  if (!json.startsWith('{')) return undefined;
  const byName = new Map(fields.map((field) => [field.name, field]));
  return { view, entries: membersOf(json).map(([name, value]) => entryOf(name, value, byName.get(name))) };
}

function limitProblem(field: Field, value: JsonSpan): string | undefined {
  const { minimum, exclusiveMinimum, maximum, exclusiveMaximum, minLength, maxLength } = field.limits;
  if (value.type === 'number') {
    const number = Number(value.raw);
    if (number < Number(minimum)) return `Must be at least ${minimum}.`;
    if (number <= Number(exclusiveMinimum)) return `Must be above ${exclusiveMinimum}.`;
    if (number > Number(maximum)) return `Must be at most ${maximum}.`;
    if (number >= Number(exclusiveMaximum)) return `Must be below ${exclusiveMaximum}.`;
  }
  const length = value.type === 'string' && (minLength ?? maxLength) ? Array.from(value.string!).length : NaN;
  if (length < Number(minLength)) return `Must have at least ${minLength} characters.`;
  return length > Number(maxLength) ? `Must have at most ${maxLength} characters.` : undefined;
}

function fitsType(value: JsonSpan, types: string[]): boolean {
  return (
    types.length === 0 ||
    types.includes(value.type) ||
    (types.includes('integer') && value.type === 'number' && Number.isInteger(Number(value.raw)))
  );
}

export function describeTypes(types: string[]): string {
  return types.map((type) => `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`).join(' or ');
}

/** How a value breaks its field's schema. It is only a mark: the value can still be sent. */
export function problemOf(field: Field, json: string): string | undefined {
  const value = JsonSpan.of(json);
  if (value.type === 'null')
    return field.nullable || (field.control === 'json' && field.types.length === 0) ? undefined : 'Must not be null.';
  if (field.control === 'enum')
    return field.options.some((option) => option.json === json) ? undefined : 'Must be one of the choices.';
  return fitsType(value, field.types) ? limitProblem(field, value) : `Must be ${describeTypes(field.types)}.`;
}
