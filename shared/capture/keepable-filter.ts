import { hasName, parseFilter, wordsOfFilter } from './filter.ts';

/**
 * The part of a filter that may be stored. People search for tokens, so free text goes, and a name stays only if
 * the capture already holds it.
 */
export function keepableFilter(query: string, names: { methods: string[]; tools: string[] }): string {
  const isKeepable = (word: string): boolean => {
    try {
      const [term] = parseFilter(word);
      if (term?.field !== 'method' && term?.field !== 'tool') return term !== undefined && term.field !== 'text';
      const known = names[`${term.field}s`];
      return term.values.every((value) => known.some((name) => hasName({ ...term, values: [value] }, name)));
    } catch {
      return false;
    }
  };
  return wordsOfFilter(query).filter(isKeepable).join(' ');
}
