/** A Mermaid sequence diagram, with an arrow for each message in the order in which they crossed. */
import { summariseMessage, type Summary, summary } from '../../../../shared/capture/summary.ts';
import { NONE } from '../../../../shared/capture/tables.ts';
import { formatCount, formatDuration, oneLine, plural, withoutColours } from '../../../../shared/format.ts';
import { parseFrame } from '../../../../shared/protocol/message.ts';
import { textOf } from '../../capture/reader.ts';
import type { Selection } from './selection.ts';

/** Mermaid draws nothing at all past 50,000 characters. The rest is room for the last note. */
const MAX_LENGTH = 49_500;
const LABEL_LENGTH = 90;

/**
 * Everything but letters, digits and harmless marks is written as an entity, so no text can end a line, open a
 * comment, a directive, a tag or a formula, or close a Markdown fence. A colon is harmless before a space.
 */
export function mermaidText(text: string): string {
  return oneLine(text, LABEL_LENGTH)
    .trim()
    .replace(/[^\p{L}\p{N} .,/_()[\]{}"'=+!?·…:-]|:(?! )|(?<=wrap):/giu, (char) => `#${char.codePointAt(0)};`);
}

const joined = (...parts: (string | false)[]): string => mermaidText(parts.filter(Boolean).join(' ')) || '…';

function lineOf(selection: Selection, entry: number): string | undefined {
  const { rows, entries } = selection.reader.timeline;
  const row = entries.row.get(entry);
  const kind = rows.kindOf(row);
  const isFirst = rows.first.get(row) === entry;
  // Heads are no messages, and progress is one arrow.
  if (!isFirst && (kind !== 'request' || rows.last.get(row) !== entry)) return undefined;
  const record = selection.record(entry);
  const text = textOf(record);
  const [from, to] = record.from === 'client' ? 'CS' : 'SC';
  const method = selection.scanner.text(rows.methodOf(row));
  const part = entries.part.get(entry);
  const message = record.kind === 'frame' ? parseFrame(text)?.messages[part] : undefined;
  const about: Summary = message
    ? summariseMessage(message, text, part, method)
    : summary(withoutColours(text.slice(0, 1000)));
  const http = rows.httpStatus.get(row);
  if (kind === 'http') return `C->>S: ${joined(text.split(' HTTP/')[0]!, http > 0 && `· ${http}`)}`;
  if (!message)
    return `Note over ${kind === 'event' ? 'C,S' : from}: ${joined(`${record.event ?? kind}:`, about.text)}`;
  if (kind === 'progress') return `${from}-)${to}: ${joined(plural(rows.entryCount.get(row), 'progress update'))}`;
  if (message.method !== undefined) {
    const isUnanswered = kind === 'request' && rows.entryCount.get(row) === 1;
    const status = rows.statusOf(row).replace('waiting', 'no reply');
    return `${from}${kind === 'request' ? '->>' : '-)'}${to}: ${joined(isUnanswered && `(${status})`, method, about.text, about.hint)}`;
  }
  const outcome = message.type === 'result' && message.body.isError === true ? 'tool error' : message.type;
  const took =
    kind === 'request' &&
    rows.duration.get(row) !== NONE &&
    selection.timeOf(entry) - selection.timeOf(rows.first.get(row));
  const label = joined(
    method,
    outcome,
    took !== false && `in ${formatDuration(Math.max(0, took))}`,
    (about.text || about.hint) && '·',
    about.text,
    about.hint,
  );
  return `${from}${outcome === 'result' ? '-->>' : '--x'}${to}: ${label}`;
}

export function* asMermaid(selection: Selection): Generator<string> {
  const { rows, entries } = selection.reader.timeline;
  const opening = `sequenceDiagram\n    participant C as Client\n    participant S as ${joined(selection.name)}\n`;
  yield opening;
  let length = opening.length;
  let drawn = 0;
  for (let entry = 0; entry < entries.count; entry++) {
    const line = selection.hasEntry(entry) ? lineOf(selection, entry) : undefined;
    const text = line === undefined ? '' : `    ${line}\n`;
    if ((length += text.length) > MAX_LENGTH) {
      const note = `Mermaid draws at most 50,000 characters, so the diagram stops after ${formatCount(drawn)} of ${plural(selection.rowCount, 'row')}.`;
      selection.notes.push(`${note} Choose rows with a filter.`);
      return yield `    Note over C,S: ${note}\n`;
    }
    if (text && rows.first.get(entries.row.get(entry)) === entry) drawn++;
    yield text;
  }
}
