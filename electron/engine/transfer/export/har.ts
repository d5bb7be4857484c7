import type { Status } from '../../../../shared/capture/tables.ts';
/** HAR 1.2. A message that did not go over HTTP is shown as a POST to an address that exists nowhere. */
import { plural } from '../../../../shared/format.ts';
import { JsonSpan } from '../../../../shared/json/span.ts';
import { spanOfMessage } from '../../../../shared/protocol/message.ts';
import type { Header } from '../../../../shared/servers/settings.ts';
import { textOf } from '../../capture/reader.ts';
import { VERSION } from '../../version.ts';
import { type HarEntry, harEntry } from './har-entry.ts';
import { Exchanges } from './har-exchange.ts';
import { type Selection, wellFormed } from './selection.ts';

const JSON_TYPE: Header[] = [['Content-Type', 'application/json']];

function messageAt(selection: Selection, entry: number): string {
  const text = textOf(selection.record(entry));
  return spanOfMessage(JsonSpan.of(text), selection.reader.timeline.entries.part.get(entry)).raw;
}

function httpStatusOf(status: Status, reply: string | undefined): number {
  if (reply === undefined) return 0;
  return ['error', 'tool error', 'declined'].includes(status) ? 500 : 200;
}

function stdioEntry(selection: Selection, first: number): HarEntry {
  const { reader, scanner } = selection;
  const { rows, entries } = reader.timeline;
  const row = entries.row.get(first);
  const isRequest = rows.kindOf(row) === 'request';
  const last = isRequest ? rows.last.get(row) : first;
  const reply = last === first ? undefined : messageAt(selection, last);
  const { from, conn = 1 } = reader.load(first).record;

  const segments = [
    ...scanner.text(rows.methodOf(row) || 'message').split('/'),
    ...(rows.methodOf(row) === 'tools/call' ? [scanner.text(rows.toolOf(row))] : []),
  ];
  const path = segments.map((segment) => encodeURIComponent(wellFormed(segment))).join('/');
  return {
    started: selection.start + selection.timeOf(first),
    wait: selection.timeOf(last) - selection.timeOf(first),
    receive: 0,
    request: {
      method: 'POST',
      url: `http://${from === 'client' ? 'server' : 'client'}.stdio.invalid/${path}`,
      version: 'HTTP/1.1',
      headers: JSON_TYPE,
      body: messageAt(selection, first),
    },
    response: {
      status: isRequest ? httpStatusOf(rows.statusOf(row), reply) : 202,
      statusText: isRequest ? rows.statusOf(row).replace('waiting', 'no reply') : 'Accepted',
      version: 'HTTP/1.1',
      headers: reply === undefined ? [] : JSON_TYPE,
    },
    content: [reply ?? ''],
    own: { conn, sender: from },
  };
}

export function* asHar(selection: Selection): Generator<string> {
  const { rows, entries } = selection.reader.timeline;
  const exchanges = new Exchanges(selection);
  let written = 0;
  let leftOut = 0;
  yield `{"log":{"version":"1.2","creator":{"name":"Tapline","version":"${VERSION}"},"entries":[`;
  for (let entry = 0; entry < entries.count; entry++) {
    const row = entries.row.get(entry);
    const kind = rows.kindOf(row);
    let har: HarEntry | undefined;
    if (entries.exchange.get(entry) !== 0) har = exchanges.harEntryAt(entry);
    else if (selection.hasRow(row) && (kind !== 'request' || rows.first.get(row) === entry)) {
      if (selection.reader.load(entry).record.kind === 'frame') har = stdioEntry(selection, entry);
      else leftOut++;
    }
    if (!har) {
      yield '';
      continue;
    }
    yield written++ === 0 ? '\n' : ',\n';
    yield* harEntry(written === 1 ? { ...har, own: { ...har.own, name: selection.name } } : har);
  }
  yield '\n]}}\n';
  if (leftOut > 0)
    selection.notes.push(
      `HAR has no place for stderr, stray text or events, so it leaves out ${plural(leftOut, 'record')}.`,
    );
}
