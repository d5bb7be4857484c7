/** The JSON-RPC side of one connection: ids, replies, progress, timeouts and cancelling. */
import type { Evidence } from '../../../shared/capture/record.ts';
import { clip, formatCount, formatDuration } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { type JsonObject, syntaxProblem } from '../../../shared/json/value.ts';
import { type Member, membersOf, objectOf } from '../../../shared/json/write.ts';
import { MAX_NESTING } from '../../../shared/limits.ts';
import { type Message, spanOfMessage } from '../../../shared/protocol/message.ts';
import { METHOD_NOT_FOUND } from '../../../shared/protocol/revisions.ts';
import type { LinePiece } from '../../../shared/protocol/split-line.ts';
import type { Recorder } from '../capture/recorder.ts';
import { Failure } from '../failure.ts';
import type { Transport } from '../transports/transport.ts';

export interface Reply {
  failed: boolean;
  /** `result` or `error`. Of a large reply it holds only the small members. */
  body: JsonObject;
  /** The whole message, exactly. */
  span(): JsonSpan;
  /** The request that it answers. */
  request: string;
}

export interface RequestOptions {
  /** Added to the params' `_meta`, under whatever the caller put there. */
  meta?: Member[];
  /** Names the request in a diagnosis; the method by default. */
  label?: string;
  /** Asks for progress, which also extends the timeout. */
  onProgress?: (progress: JsonObject) => void;
  /** A handshake may not be cancelled, and its caller gives up in its own way. */
  isHandshake?: boolean;
}

interface Pending extends RequestOptions {
  label: string;
  request: string;
  progressToken?: string;
  sentAt: number;
  timer: NodeJS.Timeout;
  /** What seems to be its reply, in a form that cannot be accepted. */
  nearMiss?: Failure;
  resolve(reply: Reply): void;
  reject(failure: Failure): void;
}

/** After a near miss, the true reply gets this long to follow. */
const NEAR_MISS_GRACE_MS = 1000;
/** Progress extends a timeout, but not past this. */
const LONGEST_EXTENSION_MS = 3_600_000;

function withMeta(params: string | undefined, meta: Member[]): string | undefined {
  if (meta.length === 0 || (params && !params.startsWith('{'))) return params;
  const members = membersOf(params ?? '{}');
  const own = members.findLastIndex(([key]) => key === '_meta');
  if (own < 0) return objectOf([...members, ['_meta', objectOf(meta)]]);
  if (!members[own]![1].startsWith('{')) return params;
  const given = membersOf(members[own]![1]);
  return objectOf(
    members.with(own, [
      '_meta',
      objectOf([...given, ...meta.filter(([key]) => !given.some(([name]) => name === key))]),
    ]),
  );
}

function frameOf(id: string | undefined, method: string, params: string | undefined): string {
  return `{"jsonrpc":"2.0",${id ? `"id":${id},` : ''}"method":${JSON.stringify(method)}${params ? `,"params":${params}` : ''}}`;
}

export class Peer {
  onNotification: ((message: Message) => void) | undefined;
  private readonly pending = new Map<string, Pending>();
  private readonly byProgressToken = new Map<string, Pending>();
  private lastId = 0;
  private closedBy: Failure | undefined;

  constructor(
    private readonly transport: Transport,
    private readonly recorder: Recorder,
    private readonly timeoutMs: number,
  ) {}

  /** `params` is JSON text on one line. It reaches the wire as it is, but for `_meta`. */
  request(method: string, params?: string, options: RequestOptions = {}): Promise<Reply> {
    if (this.closedBy) return Promise.reject(this.closedBy);
    const id = String(++this.lastId);
    const meta = options.meta ?? [];
    const sent = withMeta(params, options.onProgress ? [['progressToken', id], ...meta] : meta);
    const progressToken =
      options.onProgress && sent ? JsonSpan.of(sent).get('_meta')?.get('progressToken')?.raw : undefined;
    const request = frameOf(id, method, sent);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.expire(id), this.timeoutMs);
      const pending = {
        ...options,
        label: options.label ?? method,
        request,
        progressToken,
        sentAt: performance.now(),
        timer,
        resolve,
        reject,
      };
      this.pending.set(id, pending);
      if (progressToken) this.byProgressToken.set(progressToken, pending);
      this.transport.send(request);
    });
  }

  notify(method: string, params?: string): void {
    this.transport.send(frameOf(undefined, method, params));
  }

  cancel(id: string, reason: string): void {
    const pending = this.settle(id);
    if (!pending) return;
    this.sendCancellation(id, reason);
    pending.reject(new Failure('cancelled', `${pending.label} was cancelled.`));
  }

  cancelAll(reason: string): void {
    for (const [id, pending] of this.pending) if (!pending.isHandshake) this.cancel(id, reason);
  }

  /** Stops waiting for a handshake request that has been overtaken, without a word to the server. */
  abandonHandshake(): void {
    for (const [id, pending] of this.pending) if (pending.isHandshake) this.settle(id);
  }

  get inFlight(): string[] {
    return Array.from(this.pending.values(), (pending) => pending.label);
  }

  recentOutput(): Evidence[] {
    return this.transport.recentOutput();
  }

  /** Fails every open request, and marks each on the timeline as given up. */
  refuseAll(failure: Failure): void {
    for (const id of this.pending.keys()) this.giveUp(id, failure);
  }

  close(failure: Failure): void {
    this.closedBy = failure;
    for (const id of this.pending.keys()) this.settle(id)!.reject(failure);
  }

  receive(piece: LinePiece): void {
    if (!piece.frame) return this.suspectNoise(piece.text);
    piece.frame.messages.forEach((message, part) => {
      if (message.type === 'request') this.answer(message);
      else if (message.type === 'notification') this.notice(message);
      else if (message.type !== 'invalid' && message.id !== undefined) this.takeReply(message.id, message, piece, part);
    });
  }

  private takeReply(id: string, message: Message, piece: LinePiece, part: number): void {
    if (piece.frame!.tooDeep) {
      return this.giveUp(
        id,
        new Failure(
          'limit',
          `The reply is nested more than ${formatCount(MAX_NESTING)} levels deep, which is Tapline's limit.`,
        ),
      );
    }
    const pending = this.settle(id);
    if (pending) {
      const span = (): JsonSpan => spanOfMessage(JsonSpan.of(piece.text), part);
      return pending.resolve({ failed: message.type === 'error', body: message.body, span, request: pending.request });
    }
    const asNumber = /^"(\d+)"$/.exec(id)?.[1];
    if (asNumber)
      this.suspect(asNumber, `came with the id ${id}, a string, where the request had the number ${asNumber}`, []);
  }

  private suspectNoise(text: string): void {
    if (this.pending.size === 0 || !/^\s*\{/.test(text) || !/["'](?:result|error)["']\s*:/.test(text)) return;
    const id = Array.from(text.matchAll(/["']id["']\s*:\s*(\d+)/g), (match) => match[1]!).find((found) =>
      this.pending.has(found),
    );
    if (id) this.suspect(id, 'is not valid JSON', [['Parser', syntaxProblem(this.recorder.masker.text(text)) ?? '']]);
  }

  private suspect(id: string, flaw: string, evidence: Evidence[]): void {
    const pending = this.pending.get(id);
    if (!pending || pending.nearMiss) return;
    pending.nearMiss = new Failure('timeout', `The server's reply to ${pending.label} ${flaw}.`, evidence);
    clearTimeout(pending.timer);
    pending.timer = setTimeout(() => this.expire(id), NEAR_MISS_GRACE_MS);
  }

  private notice(message: Message): void {
    if (message.method !== 'notifications/progress') return this.onNotification?.(message);
    const pending = this.byProgressToken.get(JSON.stringify(message.body.progressToken));
    if (!pending) return;
    if (performance.now() - pending.sentAt < LONGEST_EXTENSION_MS) pending.timer.refresh();
    pending.onProgress?.(message.body);
  }

  /** Tapline announces no capabilities, but a request left unanswered would hang the server. */
  private answer({ id, method = '' }: Message): void {
    const error = { code: METHOD_NOT_FOUND, message: `Tapline does not offer ${clip(method, 100)}` };
    this.transport.send(
      `{"jsonrpc":"2.0","id":${id},${method === 'ping' ? '"result":{}' : `"error":${JSON.stringify(error)}`}}`,
    );
  }

  private expire(id: string): void {
    const { nearMiss, label, isHandshake } = this.pending.get(id)!;
    const message =
      nearMiss?.message ??
      `${label} timed out: the server sent no reply${isHandshake ? '' : ' or progress'} for ${formatDuration(this.timeoutMs)}.`;
    this.giveUp(id, new Failure('timeout', message, [...(nearMiss?.evidence ?? []), ...this.recentOutput()]));
    if (!isHandshake && !nearMiss) this.sendCancellation(id, 'Timed out');
  }

  private giveUp(id: string, failure: Failure): void {
    const pending = this.settle(id);
    if (!pending) return;
    this.recorder.event(this.transport.conn, 'timeout', failure.message, { id, evidence: failure.evidence });
    pending.reject(failure);
  }

  private sendCancellation(id: string, reason: string): void {
    this.notify('notifications/cancelled', `{"requestId":${id},"reason":${JSON.stringify(reason)}}`);
  }

  private settle(id: string): Pending | undefined {
    const pending = this.pending.get(id);
    if (!pending) return undefined;
    clearTimeout(pending.timer);
    this.pending.delete(id);
    if (pending.progressToken) this.byProgressToken.delete(pending.progressToken);
    return pending;
  }
}
