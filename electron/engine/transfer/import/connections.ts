/** Tells which exchanges belong together, since ids pair only within one connection. */
import { parseFrame } from '../../../../shared/protocol/message.ts';
import { endpointOf, type Exchange, headerIn } from '../exchange.ts';

export class Connections {
  /** Of the MCP endpoints, in the order of their first use. */
  readonly urls = new Set<string>();
  /** By session id, by the URL that HTTP+SSE hands out, and by endpoint for the latest there. */
  private readonly known = new Map<string, number>();
  private readonly seen = new Set<number>();
  private readonly initialized = new Set<number>();
  private readonly streamed = new Set<number>();
  private latest = 0;

  /** `continued` is the connection of the exchange that this one repeats. */
  of(exchange: Exchange, continued: number | undefined): { conn: number; isNew: boolean } {
    const { url, headers, response, body } = exchange;
    const endpoint = endpointOf(url);
    const message = parseFrame(body ?? '')?.messages[0];
    const isMessage = message !== undefined && message.type !== 'invalid';
    const handedOut = /^event: ?endpoint\r?\n(?:.+\r?\n)*?data: ?(.+)/m.exec(
      response?.body?.toString('utf8', 0, 4000) ?? '',
    )?.[1];
    const session = headerIn(headers, 'mcp-session-id');
    let conn =
      exchange.conn ?? continued ?? this.known.get(session === undefined ? `posts ${url}` : `session ${session}`);
    if (conn === undefined) {
      // What carries no message, such as a step of OAuth, goes with the latest connection.
      conn = this.known.get(endpoint) ?? (isMessage ? undefined : this.latest || undefined);
      const opens = handedOut !== undefined || message?.method === 'initialize';
      if (conn === undefined || (opens && this.initialized.has(conn))) conn = this.seen.size + 1;
    }

    if (message?.method === 'initialize' && (response?.status ?? 0) < 300) this.initialized.add(conn);
    if (handedOut !== undefined && URL.canParse(handedOut, url)) {
      this.known.set(`posts ${new URL(handedOut, url).href}`, conn);
      this.streamed.add(conn);
    }
    const given = headerIn(response?.headers, 'mcp-session-id');
    if (given !== undefined) this.known.set(`session ${given}`, conn);
    if (handedOut !== undefined || (isMessage && !this.streamed.has(conn))) {
      if (!this.known.has(endpoint)) this.urls.add(url);
      this.known.set(endpoint, conn);
    }
    const isNew = !this.seen.has(conn);
    this.seen.add((this.latest = conn));
    return { conn, isNew };
  }
}
