/** Puts the heads, bodies and errors of an HTTP exchange on the row of the frame that it carries, or on one of its own. */
import { asObject } from '../json/value.ts';
import type { Arrival, Exchange } from './pairing.ts';
import type { RowTable } from './tables.ts';

function beginExchange(rows: RowTable, { record, entry, size, connection }: Arrival): Exchange {
  const { of, optional } = asObject(record.data);
  // A redirect, a retry or a resumed stream goes under the exchange that it continues.
  const earlier = typeof of === 'number' ? connection.exchanges.get(of) : undefined;
  const label = `HTTP ${/^[A-Z]+/.exec(record.raw ?? '')?.[0] ?? ''}`;
  const row = rows.add(entry, size, 'http', label, earlier && rows.rootOf(earlier.row));
  rows.setStatus(row, 'waiting');
  const isOptional = optional === true || rows.methodOf(rows.rootOf(row)) === 'server/discover';
  const exchange = { row, requestKey: earlier?.requestKey, isOptional };
  connection.exchanges.set(record.exchange, exchange);
  return exchange;
}

/** Returns the row. */
export function addHttp(rows: RowTable, arrival: Arrival): number {
  const { record, entry, connection } = arrival;
  const { row, isOptional } = connection.exchanges.get(record.exchange) ?? beginExchange(rows, arrival);
  rows.entries.row.set(entry, row);
  const status = record.part === 'head' && record.from === 'server' ? Number(asObject(record.data).status) : 0;
  if (status) rows.httpStatus.set(row, status);
  const failed = record.part === 'error' || status >= 400;
  if (rows.kindOf(row) === 'http' && rows.statusOf(row) === 'waiting' && (status || failed)) {
    const failure = isOptional ? 'declined' : 'error';
    rows.setStatus(row, failed ? failure : 'ok');
    rows.duration.set(row, record.t - rows.startOf(row));
  } else if (failed && rows.kindOf(row) === 'notification' && status !== 401) rows.setStatus(row, 'error');
  return row;
}
