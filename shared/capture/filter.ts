/** The timeline's filter language. Terms are separated by spaces, and a row must match them all. */
import { formatCount } from '../format.ts';
import { severityOf } from './problems.ts';
import { SIDES } from './record.ts';
import type { RowNotes } from './row-notes.ts';
import { isOpen, NONE, type RowKind, type RowTable } from './tables.ts';

const isKind =
  (...kinds: RowKind[]) =>
  (rows: RowTable, row: number): boolean =>
    kinds.includes(rows.kindOf(row));

const STATES: Record<string, (rows: RowTable, row: number, notes?: RowNotes) => boolean> = {
  error: (rows, row) => severityOf(rows, row) === 'error',
  problem: (rows, row) => severityOf(rows, row) !== undefined,
  ok: (rows, row) => rows.statusOf(row) === 'ok',
  waiting: (rows, row) => isOpen(rows.statusOf(row)),
  noted: (_rows, row, notes) => notes?.byRow.has(row) === true,
  frame: isKind('request', 'notification', 'progress', 'reply', 'invalid'),
  request: isKind('request'),
  notification: isKind('notification', 'progress'),
  stderr: isKind('stderr'),
  noise: isKind('noise'),
  event: isKind('event'),
  http: isKind('http'),
};

export const STATE_NAMES = Object.keys(STATES);

const UNITS = {
  dur: { '': 1, ms: 1, s: 1000, m: 60_000, min: 60_000 },
  size: { '': 1, b: 1, k: 1e3, kb: 1e3, m: 1e6, mb: 1e6, g: 1e9, gb: 1e9 },
} satisfies Record<string, Record<string, number>>;

export const COMPARISONS = {
  '>': (a: number, b: number): boolean => a > b,
  '>=': (a: number, b: number): boolean => a >= b,
  '<': (a: number, b: number): boolean => a < b,
  '<=': (a: number, b: number): boolean => a <= b,
};

export type Term = { negated: boolean } & (
  | { field: 'text'; text: string }
  /** A comma separates alternatives. */
  | { field: 'method' | 'tool' | 'from' | 'is'; values: string[]; isExact?: boolean }
  | { field: 'dur' | 'size'; comparison: keyof typeof COMPARISONS; amount: number }
);

export function wordsOfFilter(query: string): string[] {
  return query.match(/(?:"(?:[^"\\]|\\[^])*"?|\S)+/g) ?? [];
}

/** Only quotes around the whole value are syntax, so `"id":3` is searched as it is typed. */
export function unquote(value: string): string {
  const body = /^"((?:[^"\\]|\\[^])*)"?$/.exec(value)?.[1];
  return body === undefined ? value : body.replace(/\\(["\\])/g, '$1');
}

/** A search is one regular expression, and their size has a limit. */
const MAX_TEXT_LENGTH = 1000;

function parseTerm(word: string): Term | undefined {
  const negated = /^[-!]./.test(word);
  const body = negated ? word.slice(1) : word;

  const named = /^(method|tool|from|is):([^]*)$/i.exec(body);
  if (named) {
    const field = named[1]!.toLowerCase() as 'method' | 'tool' | 'from' | 'is';
    if ((field === 'method' || field === 'tool') && named[2]!.startsWith('='))
      return named[2] === '=' ? undefined : { negated, field, values: [unquote(named[2]!.slice(1))], isExact: true };
    const values = unquote(named[2]!).toLowerCase().split(',').filter(Boolean);
    const known: readonly string[] | undefined = field === 'from' ? SIDES : field === 'is' ? STATE_NAMES : undefined;
    const unknown = values.find((value) => known && !known.includes(value));
    if (unknown) throw new Error(`${field}: takes ${known!.join(', ')}; not "${unknown}".`);
    return values.length > 0 ? { negated, field, values } : undefined;
  }

  const measured = /^(dur|size)([<>]=?)([^]*)$/i.exec(body);
  if (measured) {
    if (measured[3] === '') return undefined;
    const field = measured[1]!.toLowerCase() as 'dur' | 'size';
    const [, digits, unit = ''] = /^(\d+\.?\d*|\.\d+)([a-z]{0,3})$/.exec(measured[3]!.toLowerCase()) ?? [];
    const amount = Number(digits) * Number((UNITS[field] as Record<string, number>)[unit]);
    if (Number.isNaN(amount))
      throw new Error(
        `${field} takes an amount such as ${field === 'dur' ? '100ms or 2s' : '500b, 10kb or 1mb'}; not "${measured[3]}".`,
      );
    return { negated, field, comparison: measured[2] as keyof typeof COMPARISONS, amount };
  }

  const text = unquote(body);
  if (text.length > MAX_TEXT_LENGTH)
    throw new Error(`A search takes up to ${formatCount(MAX_TEXT_LENGTH)} characters in one term.`);
  return text ? { negated, field: 'text', text } : undefined;
}

/** The term that matches this name and no other. */
export function exactTerm(field: 'method' | 'tool', name: string): string {
  return `${field}:=${/^[^\s"]+$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`}`;
}

/** A term with nothing after its colon yet is left out, so that typing never empties the list. */
export function parseFilter(query: string): Term[] {
  return wordsOfFilter(query).flatMap((word) => parseTerm(word) ?? []);
}

export const hasName = ({ values, isExact }: { values: string[]; isExact?: boolean }, name: string): boolean =>
  values.some((value) => (isExact ? name === value : name.toLowerCase().includes(value)));

export type RowTest = (row: number) => boolean;
type TextTest = (text: string, negated: boolean) => RowTest;

function positiveTest(term: Term, rows: RowTable, textTest: TextTest, notes?: RowNotes): RowTest {
  switch (term.field) {
    case 'text':
      return textTest(term.text, term.negated);
    case 'method':
    case 'tool': {
      const names = (term.field === 'method' ? rows.methods : rows.tools).all;
      const matches = names.map((name) => hasName(term, name));
      const column = rows[term.field];
      return (row) => matches[column.get(row)] === true;
    }
    case 'from':
      return (row) => term.values.includes(rows.sideOf(row));
    case 'is':
      return (row) => term.values.some((state) => STATES[state]!(rows, row, notes));
    default: {
      const column = term.field === 'dur' ? rows.duration : rows.size;
      const compare = COMPARISONS[term.comparison];
      return (row) => column.get(row) !== NONE && compare(column.get(row), term.amount);
    }
  }
}

/** The index holds no payloads, so the caller supplies the test for free text. */
export function compileFilter(terms: Term[], rows: RowTable, textTest: TextTest, notes?: RowNotes): RowTest {
  const tests = terms.map((term): RowTest => {
    const test = positiveTest(term, rows, textTest, notes);
    return term.negated ? (row) => !test(row) : test;
  });
  return tests.length === 0 ? () => true : tests.reduce((others, test) => (row) => others(row) && test(row));
}
