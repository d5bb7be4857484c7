/** A capture again. A line with no secret in it is copied as it is, with any fields that this version does not know. */
import { isDamaged } from '../../../../shared/capture/problems.ts';
import type { CaptureRecord } from '../../../../shared/capture/record.ts';
import { membersOf, objectOf, withMember } from '../../../../shared/json/write.ts';
import { renameLine } from '../../documents/annotate.ts';
import { KeptRows } from '../../documents/kept-rows.ts';
import { nameAtEnd } from '../../documents/names.ts';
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
  if (isDamaged(rows, entries.row.get(entry))) return scanner.text(line);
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

/** Chosen rows bring their handshake and lists, as in a trim, so that the copy can be replayed and served. */
export function* asCapture(selection: Selection): Generator<string> {
  const { reader, scanner } = selection;
  const { entries, rows, notes } = reader.timeline;
  const isKept = selection.rowCount === rows.count ? (): boolean => true : new KeptRows(reader, selection.rows()).has;
  yield `${headerLine(selection)}\n`;
  for (let entry = 0; entry < entries.count; entry++) {
    // The messages of a batch are one line.
    yield entries.part.get(entry) === 0 && isKept(entries.row.get(entry)) ? `${recordLine(selection, entry)}\n` : '';
  }
  const kept = [...notes.byRow].filter(([row]) => isKept(row));
  yield notes.linesFor(new Map(kept.map(([row, note]) => [row, scanner.text(note)])), isKept);
  const name = nameAtEnd(reader.file);
  if (name !== undefined) yield renameLine(scanner.text(name));
}
