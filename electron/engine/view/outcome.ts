/** A request as its form shows it: its progress, and its result block by block. */
import { isOpen } from '../../../shared/capture/tables.ts';
import type { CallOutcome, ContentBlock } from '../../../shared/capture/view.ts';
import { clip } from '../../../shared/format.ts';
import type { JsonSpan } from '../../../shared/json/span.ts';
import { treeOf } from '../../../shared/json/tree.ts';
import { comparableContents } from '../../../shared/protocol/contents.ts';
import { type CaptureReader, sizeOf } from '../capture/reader.ts';
import { describeRow } from './describe-row.ts';
import { noiseDuring, notesOf } from './notes.ts';
import { sliceString } from './slices.ts';

const MAX_BLOCKS = 100;
/** This much of each text comes with the outcome, so that it shows without another question. */
const HEAD_LENGTH = 3000;

function blockOf(block: JsonSpan, prefix: string = ''): ContentBlock {
  const type = block.get('type')?.string;
  const body = (type === 'resource' && block.get('resource')) || block;
  const mimeType = body.get('mimeType')?.string;
  const uri = type === 'resource_link' ? undefined : body.get('uri')?.string;
  const label = clip(
    [prefix, uri, mimeType ?? (prefix || uri ? undefined : type)].filter(Boolean).join(' · ') || 'content',
    200,
  );
  const text = body.get('text');
  if (text?.type === 'string')
    return {
      type: 'text',
      label,
      start: text.start,
      length: text.raw.length - 2,
      mimeType,
      head: sliceString(text, 0, HEAD_LENGTH),
    };
  const link = type === 'resource_link' ? block.get('uri')?.string : undefined;
  if (link) return { type: 'link', label: 'resource_link', uri: link, tree: treeOf(block) };
  const data = body.get('data') ?? body.get('blob');
  if (data?.type !== 'string')
    return { type: 'json', label: clip(`${prefix} ${type ?? 'content'}`.trim(), 200), tree: treeOf(block) };
  const padding = /=*"$/.exec(data.raw.slice(-3))![0].length - 1;
  return {
    type: 'binary',
    label,
    mimeType: mimeType ?? '',
    start: data.start,
    size: Math.floor(((data.raw.length - 2 - padding) * 3) / 4),
  };
}

/** The pieces of a tool's result, a resource or a prompt, each with who said it. */
function piecesOf(result: JsonSpan | undefined): [block: JsonSpan, role?: string][] {
  const messages = (result?.get('messages')?.items ?? []).map((message): [JsonSpan, string?] => [
    message.get('content') ?? message,
    message.get('role')?.string,
  ]);
  return [
    ...((result?.get('content') ?? result?.get('contents'))?.items ?? []).map((block): [JsonSpan] => [block]),
    ...messages,
  ];
}

/** A finished task of the extension holds its outcome one level down. */
function endOf(reader: CaptureReader, entry: number): JsonSpan {
  const message = reader.message(entry);
  const result = message.get('result');
  return result?.get('taskId') && (result.get('result') ?? result.get('error')) ? result : message;
}

function replyOf(reader: CaptureReader, entry: number): CallOutcome['reply'] {
  const { record, text } = reader.load(entry);
  const end = endOf(reader, entry);
  const error = end.get('error');
  const result = end.get('result');
  const pieces = piecesOf(result);
  const blocks = pieces.slice(0, MAX_BLOCKS).map(([block, role]) => blockOf(block, role));
  const structured = result?.get('structuredContent');
  if (structured) blocks.push({ type: 'json', label: 'structuredContent', tree: treeOf(structured) });
  const failed = error !== undefined && error.type !== 'null';
  if (failed) blocks.push({ type: 'json', label: 'error', tree: treeOf(error) });
  else if (blocks.length === 0) blocks.push({ type: 'json', label: 'result', tree: treeOf(result ?? end) });
  const message = failed ? clip(error.get('message')?.string ?? error.raw, 2000) : undefined;
  return {
    entry,
    size: sizeOf(record),
    length: text.length,
    error: message,
    blocks,
    moreBlocks: Math.max(0, pieces.length - MAX_BLOCKS),
  };
}

function progressOf(reader: CaptureReader, row: number): CallOutcome['progress'] {
  const { rows, followUps } = reader.timeline;
  const news = followUps.latestEntryOf(row);
  const child = rows.progress.get(row);
  if (child === 0) return news === undefined ? undefined : { progress: 0, text: reader.gist(news).summary.hint };
  const entry = rows.last.get(child);
  const params = reader.message(entry).get('params');
  return {
    progress: Number(params?.get('progress')?.raw) || 0,
    total: Number(params?.get('total')?.raw) || undefined,
    text: reader.gist(entry).summary.hint,
  };
}

function finalEntryOf(reader: CaptureReader, row: number): number | undefined {
  const { rows, followUps } = reader.timeline;
  return followUps.latestEntryOf(row) ?? (rows.entryCount.get(row) > 1 ? rows.last.get(row) : undefined);
}

/** The object that holds a call's `result` or `error`, once it has one. */
export function endOfCall(reader: CaptureReader, row: number): JsonSpan | undefined {
  const entry = finalEntryOf(reader, row);
  return entry === undefined ? undefined : endOf(reader, entry);
}

export function outcomeOf(reader: CaptureReader, row: number): CallOutcome {
  const { rows } = reader.timeline;
  const status = rows.statusOf(row);
  const isWaiting = isOpen(status) || status === 'listening';
  const entry = finalEntryOf(reader, row);
  return {
    row: describeRow(reader, row),
    notes: [...notesOf(reader, row), ...noiseDuring(reader, row)],
    requestId: isWaiting ? reader.message(rows.first.get(row)).get('id')?.raw : undefined,
    progress: isWaiting ? progressOf(reader, row) : undefined,
    reply: entry === undefined ? undefined : replyOf(reader, entry),
  };
}

export function contentsOf(reader: CaptureReader, row: number): string {
  return comparableContents(reader.message(finalEntryOf(reader, row)!).get('result'));
}
