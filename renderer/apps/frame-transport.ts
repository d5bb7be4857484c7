/** Carries the bridge's messages to and from one frame, and shows each to a watcher first. */
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { REPORT_KEY } from '../../shared/apps/reports.ts';
import { formatBytes } from '../../shared/format.ts';
import { asObject, asString, isObject, type JsonObject } from '../../shared/json/value.ts';

export interface FrameWatcher {
  record(heading: string, json: string | null): void;
  report(report: JsonObject): void;
  flooded(what: string): void;
}

const IN_A_SECOND = { messages: 500, length: 8_000_000 };

const MAX_VALUES = 500_000;

/** A posted value may hold cycles, or shared parts that would take for ever to write out. */
function jsonOf(data: unknown): string | null {
  const left = { values: MAX_VALUES, length: IN_A_SECOND.length };
  const counted = (_key: string, value: unknown): unknown => {
    left.values -= ArrayBuffer.isView(value) ? value.byteLength : 1;
    if (typeof value === 'string') left.length -= value.length;
    if (left.values < 0 || left.length < 0) throw new RangeError('The message is too large.');
    return value;
  };
  try {
    return JSON.stringify(data ?? null, counted);
  } catch {
    return null;
  }
}

export class FrameTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  private readonly listening = new AbortController();
  /** The method of each open request, by its direction and id. */
  private readonly asked = new Map<string, string>();
  private second = { began: 0, messages: 0, length: 0 };

  constructor(
    private readonly frame: HTMLIFrameElement,
    private readonly watcher: FrameWatcher,
  ) {}

  async start(): Promise<void> {
    // A sandboxed frame's origin is "null", like any other's, so only the source tells who is speaking.
    const listener = (event: MessageEvent): unknown =>
      event.source && event.source === this.frame.contentWindow && this.receive(event.data);
    addEventListener('message', listener, { signal: this.listening.signal });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.watcher.record(this.headingOf('to', message), JSON.stringify(message));
    this.frame.contentWindow?.postMessage(message, '*');
  }

  async close(): Promise<void> {
    this.listening.abort();
    this.onclose?.();
  }

  private receive(data: unknown): void {
    const json = jsonOf(data);
    const now = performance.now();
    if (now - this.second.began > 1000) this.second = { began: now, messages: 0, length: 0 };
    if (++this.second.messages > IN_A_SECOND.messages)
      return this.watcher.flooded(`over ${IN_A_SECOND.messages} messages in a second`);
    if ((this.second.length += json?.length ?? 0) > IN_A_SECOND.length)
      return this.watcher.flooded(`over ${formatBytes(IN_A_SECOND.length)} in a second`);

    if (json === null) return this.watcher.flooded('a message that is too large, or cannot be JSON');
    // The bridge gets exactly what is recorded.
    const message = asObject(JSON.parse(json));
    const report = message[REPORT_KEY];
    if (isObject(report)) return this.watcher.report(report);
    if (message.jsonrpc !== '2.0') return this.watcher.record('from app: not JSON-RPC', json);
    this.watcher.record(this.headingOf('from', message), json);
    this.onmessage?.(message as JSONRPCMessage);
  }

  private headingOf(way: 'to' | 'from', message: JsonObject): string {
    const method = asString(message.method);
    const key = `${(way === 'from') === (method !== undefined)}:${JSON.stringify(message.id)}`;
    if (method !== undefined) {
      if ('id' in message) this.asked.set(key, method);
      return `${way} app: ${method}`;
    }
    const request = this.asked.get(key) ?? 'no request';
    this.asked.delete(key);
    return `${way} app: ${'error' in message ? 'error for' : 'reply to'} ${request}`;
  }
}
