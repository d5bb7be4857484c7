/** A capture again. A line with no secret in it is copied as it is, with any fields that this version does not know. */
import { bitOf } from '../../../../shared/capture/problems.ts';
import type { CaptureRecord } from '../../../../shared/capture/record.ts';
import { membersOf, objectOf, withMember } from '../../../../shared/json/write.ts';
import { maskRecord } from '../mask-record.ts';
import type { Selection } from './selection.ts';

function headerLine({ reader, scanner, headerLine: line }: Selection): string {
  const { target } = reader.header;
  const masked = target && JSON.stringify(scanner.target(target));
  return scanner.text(
    masked && masked !== JSON.stringify(target) ? objectOf(withMember(membersOf(line), 'target', masked)) : line,
  );
}

function recordLine({ reader, scanner }: Selection, entry: number): string {
  const { entries, rows } = reader.timeline;
  const line = reader.file.read(entries.placeOf(entry)).toString().trim();
  if (rows.problems.get(entries.row.get(entry)) & bitOf('unreadable')) return scanner.text(line);
  const { record } = reader.load(entry);
  const masked = maskRecord(record, scanner);
  if (masked === record) return line;
  const changed = Object.entries(masked).filter(([key, value]) => value !== record[key as keyof CaptureRecord]);
  // Of a name that is written twice, the first would keep its secret.
  const members = [...new Map(membersOf(line))];
  return objectOf(
    changed.reduce<ReturnType<typeof membersOf>>(
      (all, [key, value]) => withMember(all, key, JSON.stringify(value)),
      members,
    ),
  );
}

export function* asCapture(selection: Selection): Generator<string> {
  const { entries } = selection.reader.timeline;
  yield `${headerLine(selection)}\n`;
  let written = -1;
  for (let entry = 0; entry < entries.count; entry++) {
    // The messages of a batch are one line.
    const isDue = selection.hasEntry(entry) && entries.offset.get(entry) !== written;
    if (isDue) written = entries.offset.get(entry);
    yield isDue ? `${recordLine(selection, entry)}\n` : '';
  }
}
