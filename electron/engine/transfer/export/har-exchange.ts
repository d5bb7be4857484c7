/** An HTTP exchange of a capture as a HAR entry, with its heads as they crossed. */
import { headersOf } from '../../../../shared/capture/curl.ts';
import type { CaptureRecord } from '../../../../shared/capture/record.ts';
import { asObject, asString } from '../../../../shared/json/value.ts';
import { toMicroseconds } from '../../../../shared/transfer/instants.ts';
import { textOf } from '../../capture/reader.ts';
import { headerIn } from '../exchange.ts';
import type { HarEntry } from './har-entry.ts';
import type { Selection } from './selection.ts';

/** All of an exchange up to its response's body. */
interface Opening {
  request?: CaptureRecord;
  body?: string;
  response?: CaptureRecord;
  error?: string;
  /** The place of the response's head among the exchange's entries, or past them all. */
  headAt: number;
}

/** The records of an exchange lie among those of others, so each is linked to the next. */
export class Exchanges {
  private readonly firsts = new Map<number, number>();
  private readonly next: Int32Array;

  constructor(private readonly selection: Selection) {
    const { entries } = selection.reader.timeline;
    this.next = new Int32Array(entries.count);
    for (let entry = entries.count - 1; entry >= 0; entry--) {
      const exchange = entries.exchange.get(entry);
      if (exchange === 0) continue;
      this.next[entry] = this.firsts.get(exchange) ?? -1;
      this.firsts.set(exchange, entry);
    }
  }

  /** Undefined unless the entry begins an exchange that carries a chosen row. */
  harEntryAt(first: number): HarEntry | undefined {
    const { selection } = this;
    const { entries } = selection.reader.timeline;
    if (this.firsts.get(entries.exchange.get(first)) !== first) return undefined;
    const all = this.entriesFrom(first);
    if (!all.some((entry) => selection.hasEntry(entry))) return undefined;

    const { request, response, body, error, headAt } = this.openingOf(all);
    if (!request && body === undefined) return undefined;
    const { url, of } = asObject(request?.data);
    const [, method = 'POST', version = 'HTTP/1.1'] = /^(\S+) .* (\S+)/.exec(request?.raw ?? '') ?? [];
    const [, answeredVersion = '', status, statusText = ''] = /^(\S+) (\d{1,3}) ?(.*)/.exec(response?.raw ?? '') ?? [];
    const headers = headersOf(response?.raw ?? '');
    const began = selection.timeOf(first);
    const ended = selection.timeOf(all.at(-1)!);
    const answered = response ? selection.timeOf(all[headAt]!) : ended;
    const bodies = all
      .slice(headAt + 1)
      .filter(
        (entry) =>
          entries.part.get(entry) === 0 &&
          (selection.hasEntry(entry) || entries.row.get(entry) === entries.row.get(first)),
      );
    const isStream = /event-stream/i.test(headerIn(headers, 'content-type') ?? '');
    const binary = !isStream && bodies.length === 1 ? selection.record(bodies[0]!).base64 : undefined;
    const { target } = selection.reader.header;
    return {
      started: selection.start + began,
      wait: answered - began,
      receive: ended - answered,
      request: {
        method,
        url:
          asString(url) ??
          (target?.transport === 'http' ? selection.scanner.text(target.url) : 'http://unknown.invalid/'),
        version,
        headers: headersOf(request?.raw ?? ''),
        body: body ?? (method === 'POST' ? this.bodyOf(of, first) : undefined),
      },
      response: { status: Number(status ?? 0), statusText, version: answeredVersion, headers, error },
      content: binary === undefined ? this.content(bodies, isStream) : [binary],
      encoding: binary === undefined ? undefined : 'base64',
      own: {
        conn: selection.reader.load(first).record.conn ?? 1,
        events: isStream ? bodies.map((entry) => toMicroseconds(selection.timeOf(entry) - began)) : undefined,
      },
    };
  }

  private openingOf(all: number[]): Opening {
    const { selection } = this;
    const { entries } = selection.reader.timeline;
    const found: Opening = { headAt: all.length };
    for (const [index, entry] of all.entries()) {
      if (entries.part.get(entry) > 0) continue;
      const { from, part } = selection.reader.load(entry).record;
      if (from === 'client' && part === 'head') found.request = selection.record(entry);
      else if (from === 'client') found.body = textOf(selection.record(entry));
      else if (part === 'error') found.error = textOf(selection.record(entry));
      else if (part === 'head') {
        found.response = selection.record(entry);
        found.headAt = index;
        break;
      }
    }
    return found;
  }

  private entriesFrom(first: number): number[] {
    const all: number[] = [];
    for (let entry = first; entry >= 0; entry = this.next[entry]!) all.push(entry);
    return all;
  }

  /** A redirect or a retry sends the same body again, and it is on record only once. */
  private bodyOf(exchange: unknown, before: number): string | undefined {
    const first = this.firsts.get(exchange as number);
    if (first === undefined || first >= before) return undefined;
    const { record } = this.selection.reader.load(first);
    return record.kind === 'frame'
      ? textOf(this.selection.record(first))
      : this.bodyOf(asObject(record.data).of, first);
  }

  private *content(bodies: number[], isStream: boolean): Generator<string> {
    for (const entry of bodies) {
      const record = this.selection.record(entry);
      const text = textOf(record);
      const fields = typeof record.sse === 'string' ? `${record.sse}\n` : '';
      if (record.from !== 'server') continue;
      if (!isStream) yield text;
      else yield record.kind === 'http' ? `${text}\n\n` : `${fields}data: ${text.replaceAll('\n', '\ndata: ')}\n\n`;
    }
  }
}
