/** OTLP/JSON traces by OpenTelemetry's conventions for MCP: a span for each request and notification, and no payloads. */
import { createHash } from 'node:crypto';
import { NONE } from '../../../../shared/capture/tables.ts';
import { plural } from '../../../../shared/format.ts';
import { asDuration } from '../../../../shared/transfer/instants.ts';
import { requestAt } from '../../capture/recorded-calls.ts';
import { VERSION } from '../../version.ts';
import { type Selection, wellFormed } from './selection.ts';
import { attributesOf, SpanFacts } from './span-facts.ts';

const SPAN_KIND_CLIENT = 3;
const STATUS_ERROR = 2;
/** Collectors refuse a large request, so a long capture is several, one a line. */
const MAX_REQUEST_LENGTH = 3_000_000;
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]{2}(?:-|$)/;

interface Lineage {
  traceId: string;
  parentSpanId?: string;
  traceState?: string;
}

/** The same capture gives the same ids, whatever the filter. */
function idOf({ reader, start }: Selection, row: number, kind: 'trace' | 'span'): string {
  const { rows } = reader.timeline;
  const hash = createHash('sha256').update(
    JSON.stringify([kind, start, reader.header.name, row, rows.startOf(row), rows.size.get(row)]),
  );
  return hash.digest('hex').slice(0, kind === 'trace' ? 32 : 16);
}

function recordedLineage({ reader, scanner }: Selection, row: number): Lineage | undefined {
  const meta = requestAt(reader, row).get('params')?.get('_meta');
  const [, traceId, parentSpanId] = TRACEPARENT.exec(meta?.get('traceparent')?.string ?? '') ?? [];
  const state = meta?.get('tracestate')?.string;
  return traceId ? { traceId, parentSpanId, traceState: state && wellFormed(scanner.text(state)) } : undefined;
}

function lineageOf(selection: Selection, row: number): Lineage {
  const { rows } = selection.reader.timeline;
  const own = recordedLineage(selection, row);
  const parent = rows.parent.get(row);
  if (parent === NONE || rows.kindOf(parent) !== 'request') return own ?? { traceId: idOf(selection, row, 'trace') };
  const outer = lineageOf(selection, parent);
  // A later round of a call repeats its traceparent. Any other names the true parent.
  if (own && own.parentSpanId !== outer.parentSpanId) return own;
  return selection.hasRow(parent) ? { ...outer, parentSpanId: idOf(selection, parent, 'span') } : outer;
}

function spanOf(selection: Selection, facts: SpanFacts, row: number): object {
  const { rows, totals } = selection.reader.timeline;
  const nanos = (t: number): string => String(BigInt(selection.start) * 1_000_000n + BigInt(Math.round(t * 1e6)));
  const began = selection.timeOf(rows.first.get(row));
  const duration = asDuration(rows.duration.get(row));
  const last = rows.kindOf(row) === 'request' ? (asDuration(totals.end) ?? 0) : selection.timeOf(rows.last.get(row));
  const { name, attributes, error } = facts.of(row);
  return {
    ...lineageOf(selection, row),
    spanId: idOf(selection, row, 'span'),
    name,
    kind: SPAN_KIND_CLIENT,
    startTimeUnixNano: nanos(began),
    endTimeUnixNano: nanos(duration === undefined ? Math.max(began, last) : began + duration),
    attributes,
    status: error === undefined ? {} : { code: STATUS_ERROR, message: error },
  };
}

export function* asOtlp(selection: Selection): Generator<string> {
  const { rows, entries } = selection.reader.timeline;
  const resource = JSON.stringify({ attributes: attributesOf({ 'service.name': selection.name }) });
  const opening = `{"resourceSpans":[{"resource":${resource},"scopeSpans":[{"scope":{"name":"tapline","version":"${VERSION}"},"spans":[`;
  const closing = ']}]}]}\n';
  const facts = new SpanFacts(selection);
  let length = 0;
  let requests = 1;
  yield opening;
  for (let entry = 0; entry < entries.count; entry++) {
    facts.observe(entry);
    const row = entries.row.get(entry);
    if (
      rows.first.get(row) !== entry ||
      !selection.hasRow(row) ||
      !['request', 'notification', 'progress'].includes(rows.kindOf(row))
    ) {
      yield '';
      continue;
    }
    const span = JSON.stringify(spanOf(selection, facts, row));
    if (length > MAX_REQUEST_LENGTH) {
      yield closing + opening;
      length = 0;
      requests++;
    }
    yield length === 0 ? span : `,${span}`;
    length += span.length;
  }
  yield closing;
  if (requests > 1)
    selection.notes.push(`The traces are ${plural(requests, 'line')}. Send each as a request of its own.`);
}
