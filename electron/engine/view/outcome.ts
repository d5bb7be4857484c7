/** A tool call as the Tools view shows it: its progress, and its result block by block. */
import type { CallOutcome, ContentBlock } from '../../../shared/capture/view.ts';
import { clip } from '../../../shared/format.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { treeOf } from '../../../shared/json/tree.ts';
import { type CaptureReader, sizeOf } from '../capture/reader.ts';
import { describeRow } from './describe-row.ts';
import { notesOf } from './notes.ts';

const MAX_BLOCKS = 100;
const MAX_MEDIA_LENGTH = 20_000_000;
const PLAYABLE = /^(?:image\/(?:png|jpeg|gif|webp|avif|svg\+xml)|audio\/[\w.+-]+)$/;

function blockOf(block: JsonSpan): ContentBlock {
  const type = block.get('type')?.string;
  const text = block.get('text');
  if (type === 'text' && text?.type === 'string')
    return { type: 'text', start: text.start, length: text.raw.length - 2 };
  const data = block.get('data');
  const mimeType = block.get('mimeType')?.string ?? '';
  if (data?.type === 'string' && PLAYABLE.test(mimeType) && data.raw.length < MAX_MEDIA_LENGTH) {
    return { type: 'media', mimeType, start: data.start, length: data.raw.length };
  }
  return { type: 'json', label: clip(type ?? 'content', 60), tree: treeOf(block) };
}

function replyOf(reader: CaptureReader, entry: number): CallOutcome['reply'] {
  const { record, text } = reader.load(entry);
  const message = reader.message(entry);
  const error = message.get('error');
  const result = message.get('result');
  const content = result?.get('content')?.items ?? [];
  const blocks = content.slice(0, MAX_BLOCKS).map(blockOf);
  const structured = result?.get('structuredContent');
  if (structured) blocks.push({ type: 'json', label: 'structuredContent', tree: treeOf(structured) });
  const failed = error !== undefined && error.type !== 'null';
  if (failed) blocks.push({ type: 'json', label: 'error', tree: treeOf(error) });
  else if (blocks.length === 0) blocks.push({ type: 'json', label: 'result', tree: treeOf(result ?? message) });
  return {
    entry,
    size: sizeOf(record),
    length: text.length,
    error: failed ? reader.gist(entry).summary.hint : undefined,
    blocks,
    moreBlocks: Math.max(0, content.length - MAX_BLOCKS),
  };
}

function progressOf(reader: CaptureReader, row: number): CallOutcome['progress'] {
  const { rows } = reader.timeline;
  let child = row + 1;
  while (child < rows.count && !(rows.parent.get(child) === row && rows.kindOf(child) === 'progress')) child++;
  if (child === rows.count) return undefined;
  const entry = rows.last.get(child);
  const params = reader.message(entry).get('params');
  return {
    progress: Number(params?.get('progress')?.raw) || 0,
    total: Number(params?.get('total')?.raw) || undefined,
    text: reader.gist(entry).summary.hint,
  };
}

export function outcomeOf(reader: CaptureReader, row: number): CallOutcome {
  const { rows } = reader.timeline;
  const isWaiting = rows.statusOf(row) === 'waiting';
  return {
    row: describeRow(reader, row),
    notes: notesOf(reader, row),
    requestId: isWaiting ? reader.message(rows.first.get(row)).get('id')?.raw : undefined,
    progress: isWaiting ? progressOf(reader, row) : undefined,
    reply: rows.entryCount.get(row) > 1 ? replyOf(reader, rows.last.get(row)) : undefined,
  };
}
