/** A row's name, attributes and error, as OpenTelemetry's conventions for MCP spell them. */
import { headersOf } from '../../../../shared/capture/curl.ts';
import type { Status } from '../../../../shared/capture/tables.ts';
import { clip } from '../../../../shared/format.ts';
import { asObject, asString } from '../../../../shared/json/value.ts';
import { META } from '../../../../shared/protocol/revisions.ts';
import { requestAt } from '../../capture/recorded-calls.ts';
import { endOfCall } from '../../view/outcome.ts';
import { headerIn } from '../exchange.ts';
import { type Selection, wellFormed } from './selection.ts';

const MAX_VALUE_LENGTH = 1000;

const ERROR_TYPES: Partial<Record<Status, string>> = {
  error: '_OTHER',
  'tool error': 'tool_error',
  'timed out': 'timeout',
  cancelled: 'cancelled',
  late: 'late_reply',
  'no reply': 'no_reply',
  waiting: 'no_reply',
};

type Values = Record<string, string | number | undefined>;

const fitted = (text: string): string => wellFormed(clip(text, MAX_VALUE_LENGTH));

export function attributesOf(values: Values): object[] {
  return Object.entries(values).flatMap(([key, value]) =>
    value === undefined
      ? []
      : { key, value: typeof value === 'number' ? { intValue: String(value) } : { stringValue: fitted(value) } },
  );
}

function addressOf(url: string | undefined): Values {
  if (url === undefined || !URL.canParse(url)) return {};
  const { hostname, port, protocol } = new URL(url);
  return {
    'server.address': hostname.replace(/^\[|\]$/g, ''),
    'server.port': Number(port) || (protocol === 'https:' ? 443 : 80),
  };
}

export class SpanFacts {
  /** What each connection has agreed on so far. */
  private readonly connections = new Map<number | undefined, { version?: string; session?: string; url?: string }>();

  constructor(private readonly selection: Selection) {}

  /** Takes every entry in turn, those that are left out too. */
  observe(entry: number): void {
    const { reader } = this.selection;
    const { rows, entries } = reader.timeline;
    const row = entries.row.get(entry);
    const isInitialize = rows.methodOf(row) === 'initialize';
    if (!isInitialize && rows.kindOf(row) !== 'event') return;
    const { record, text } = reader.load(entry);
    const known = this.connections.get(record.conn) ?? {};
    this.connections.set(record.conn, known);
    if (record.event === 'connect') known.url ??= asString(asObject(record.data).url);
    if (record.part === 'head') known.session = headerIn(headersOf(text), 'mcp-session-id') ?? known.session;
    else if (isInitialize && record.kind === 'frame')
      known.version = endOfCall(reader, row)?.get('result')?.get('protocolVersion')?.string;
  }

  of(row: number): { name: string; attributes: object[]; error?: string } {
    const { reader, scanner } = this.selection;
    const { rows } = reader.timeline;
    const { target } = reader.header;
    const safe = (text: string | undefined): string | undefined => text && scanner.text(text);
    const { record } = reader.load(rows.first.get(row));
    const message = requestAt(reader, row);
    const params = message.get('params');
    const id = message.get('id');
    const known = this.connections.get(record.conn) ?? {};
    const method = safe(rows.methodOf(row))!;
    const subject = method === 'tools/call' || method === 'prompts/get' ? safe(params?.get('name')?.string) : undefined;
    const isHttp = record.exchange !== undefined;

    const status = rows.statusOf(row);
    const end = rows.kindOf(row) === 'request' && status !== 'ok' ? endOfCall(reader, row) : undefined;
    const code = end?.get('error')?.get('code');
    const statusCode = code?.type === 'number' ? code.raw : undefined;
    const http = rows.httpStatus.get(row);
    const errorType = ERROR_TYPES[status] && (statusCode ?? (http >= 400 ? String(http) : ERROR_TYPES[status]));
    const attributes = attributesOf({
      'mcp.method.name': method,
      'jsonrpc.request.id': id?.type === 'null' ? undefined : safe(id?.string ?? id?.raw),
      [method === 'tools/call' ? 'gen_ai.tool.name' : 'gen_ai.prompt.name']: subject,
      'gen_ai.operation.name': method === 'tools/call' ? 'execute_tool' : undefined,
      'mcp.resource.uri': method.includes('resources/') ? safe(params?.get('uri')?.string) : undefined,
      'mcp.protocol.version': safe(params?.get('_meta')?.get(META.protocolVersion)?.string ?? known.version),
      'mcp.session.id': safe(known.session),
      'network.transport': isHttp ? 'tcp' : target?.transport === 'stdio' ? 'pipe' : undefined,
      'network.protocol.name': isHttp ? 'http' : undefined,
      ...addressOf(known.url ?? (target?.transport === 'http' ? target.url : undefined)),
      'error.type': errorType,
      'rpc.response.status_code': statusCode,
    });
    const reason = safe(end?.get('error')?.get('message')?.string) ?? status.replace('waiting', 'no reply');
    return { name: fitted(subject ? `${method} ${subject}` : method), attributes, error: errorType && fitted(reason) };
  }
}
