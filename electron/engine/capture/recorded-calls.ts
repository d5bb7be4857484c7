/** What replays, mocks and comparisons all ask about a recorded request, by its row. */
import type { RowTable } from '../../../shared/capture/tables.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { type Era, META } from '../../../shared/protocol/revisions.ts';
import type { CaptureReader } from './reader.ts';

export const requestAt = (reader: CaptureReader, row: number): JsonSpan =>
  reader.message(reader.timeline.rows.first.get(row));

/** Its tool, prompt or URI. Empty when it has none. */
export const subjectAt = (rows: RowTable, row: number): string => rows.subjects.all[rows.subject.get(row)]!;

export const eraAt = (reader: CaptureReader, row: number): Era =>
  requestAt(reader, row).get('params')?.get('_meta')?.get(META.protocolVersion) ? 'modern' : 'legacy';
