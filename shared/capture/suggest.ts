import { STATE_NAMES } from './filter.ts';
import { SIDES } from './record.ts';

export interface Suggestion {
  label: string;
  help: string;
  /** The whole filter once the suggestion is taken. */
  query: string;
}

const FIELDS: [label: string, help: string][] = [
  ['method:', 'JSON-RPC method'],
  ['tool:', 'calls of a tool'],
  ['from:', 'who started it'],
  ['is:', 'state or kind'],
  ['dur>', 'requests slower than'],
  ['size>', 'rows larger than'],
];

const MAX_SUGGESTIONS = 12;

/** Completions for the last word of a filter, from the names that the capture holds. */
export function suggestFilter(query: string, names: { methods: string[]; tools: string[] }): Suggestion[] {
  const [, before = '', word = ''] = /^([^]*?[-!]?)((?:[^\s!-]\S*)?)$/.exec(query) ?? [];
  const values: Record<string, readonly string[]> = {
    'method:': names.methods,
    'tool:': names.tools,
    'from:': SIDES,
    'is:': STATE_NAMES,
    'dur>': ['100ms', '1s', '10s'],
    'size>': ['1kb', '100kb', '1mb'],
  };
  const field = FIELDS.find(([label]) => word.startsWith(label))?.[0];
  if (!field) {
    return FIELDS.filter(([label]) => label.startsWith(word)).map(([label, help]) => ({
      label,
      help,
      query: before + label,
    }));
  }
  const typed = word.slice(field.length).toLowerCase();
  return values[field]!.filter((value) => value.toLowerCase().includes(typed) && value.toLowerCase() !== typed)
    .slice(0, MAX_SUGGESTIONS)
    .map((value) => {
      const label = field + (/[\s"]/.test(value) ? JSON.stringify(value) : value);
      return { label, help: '', query: `${before}${label} ` };
    });
}
