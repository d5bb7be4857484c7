/** A capture's catalog, and how it changed with the last restart. */
import type { ListPages } from '../../../shared/capture/session.ts';
import type { CatalogChange } from '../../../shared/capture/view.ts';
import { jsonDiff } from '../../../shared/compare/json-diff.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import {
  type CatalogItem,
  describeItem,
  LIST_NAMES,
  type ListName,
  markRepeatedNames,
} from '../../../shared/protocol/catalog.ts';
import type { CaptureReader } from '../capture/reader.ts';

const MAX_CHANGES = 200;

export function definitionsOf(
  reader: CaptureReader,
  list: ListName,
  pages: ListPages | undefined = reader.timeline.session.lists[list],
): JsonSpan[] {
  return (pages?.entries ?? []).flatMap((entry) => reader.message(entry).get('result')?.get(list)?.items ?? []);
}

export function catalogOf(reader: CaptureReader, list: ListName): CatalogItem[] {
  return markRepeatedNames(
    list,
    definitionsOf(reader, list).map(({ raw }) => describeItem(list, JSON.parse(raw))),
  );
}

export function catalogChangesOf(reader: CaptureReader): CatalogChange[] {
  const { earlierLists } = reader.timeline.session;
  if (!earlierLists) return [];
  const changes = LIST_NAMES.flatMap((list) => {
    const byName = (definitions: JsonSpan[]): Map<string, JsonSpan> =>
      new Map(definitions.map((one) => [one.get('name')?.string ?? '', one]));
    const before = byName(definitionsOf(reader, list, earlierLists[list] ?? { entries: [], count: 0 }));
    const after = byName(definitionsOf(reader, list));
    return [...new Set([...after.keys(), ...before.keys()])].flatMap((name): CatalogChange[] => {
      if (!before.has(name) || !after.has(name))
        return [{ list, name, kind: after.has(name) ? 'added' : 'removed', differences: [] }];
      const differences = jsonDiff(before.get(name), after.get(name));
      return differences.length > 0 ? [{ list, name, kind: 'changed', differences }] : [];
    });
  });
  return changes.slice(0, MAX_CHANGES);
}
