/** The JSON-RPC side of one connection: ids, replies, progress, timeouts and cancelling. */
import type { Evidence } from '../../../shared/capture/record.ts';
import { formatCount, formatDuration } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import type { JsonObject } from '../../../shared/json/value.ts';
import type { Member } from '../../../shared/json/write.ts';
import { MAX_NESTING } from '../../../shared/limits.ts';
import { type Message, spanOfMessage } from '../../../shared/protocol/message.ts';
import type { LinePiece } from '../../../shared/protocol/split-line.ts';
import type { Recorder } from '../capture/recorder.ts';
import { Failure } from '../failure.ts';
import type { Carrier, Transport } from '../transports/transport.ts';
import type { Resolution } from './inputs.ts';
import { NearMisses } from './near-misses.ts';
import { frameOf, withMeta } from './outgoing.ts';

export interface Reply {
  failed: boolean;
  /** `result` or `error`. Of a large reply it holds only the small members. */
  body: JsonObject;
  /** The whole message, exactly. */
  span(): JsonSpan;
  /** `result` or `error`, exactly. */
  value(): JsonSpan;
  /** How it breaks JSON-RPC, if it does. */
  flaw?: string;
  /** The HTTP status that it came with. */
  status?: number;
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
  /** It is sent to find something out, and getting no reply is an answer too. */
  isAttempt?: boolean;
  timeoutMs?: number;
  /** Cancels the request. */
  signal?: AbortSignal;
  onSent?(id: string, t: number): void;
}

export interface PeerHandlers {
  notification(message: Message, text: () => string): void;
  /** Tapline no longer wants a reply. */
  withdrawn?(id: string): void;
  /** `during` names the request that is open, if only one is. */
  request(message: Message, params: string, signal: AbortSignal, during?: string): Promise<Resolution>;
}

interface Pending extends RequestOptions {
  label: string;
  request: string;
  progressToken?: string;
  sentAt: number;
  timer?: NodeJS.Timeout;
  /** What seems to be its reply, in a form that cannot be accepted. */
  nearMiss?: Failure;
  /** What a breakpoint or a fault did to it or its reply. */
  excuse?: string;
  /** The server's requests that came on its stream. */
  questions?: AbortController[];
  resolve(reply: Reply): void;
  reject(failure: Failure): void;
}

/** After a near miss, the true reply gets this long to follow. */
const NEAR_MISS_GRACE_MS = 1000;
/** Progress extends a timeout, but not past this. */
const LONGEST_EXTENSION_MS = 3_600_000;

/** The code that the specification's examples give a request that the user turned down. */
const USER_REFUSED = -1;

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

export class Peer {
  private readonly pending = new Map<string, Pending>();
  private readonly byProgressToken = new Map<string, Pending>();
  /** The server's requests that are being answered. */
  private readonly answering = new Map<string, AbortController>();
  private readonly nearMisses: NearMisses;
  private holds = 0;
  private lastId = 0;
  private closedBy: Failure | undefined;

  constructor(
    private readonly transport: Transport,
    private readonly recorder: Recorder,
    private readonly timeoutMs: number,
    private readonly handlers: PeerHandlers,
  ) {
    this.nearMisses = new NearMisses(this.pending, recorder.masker, (...found) => this.suspect(...found));
  }

  /** `params` is JSON text on one line. It reaches the wire as it is, but for `_meta`. */
  request(method: string, params?: string, options: RequestOptions = {}): Promise<Reply> {
    if (this.closedBy) return Promise.reject(this.closedBy);
    if (options.signal?.aborted) return Promise.reject(new Failure('cancelled', `${method} was cancelled.`));
    const id = String(++this.lastId);
    const meta = options.meta ?? [];
    const sent = withMeta(params, options.onProgress ? [['progressToken', id], ...meta] : meta);
    const progressToken =
      options.onProgress && sent ? JsonSpan.of(sent).get('_meta')?.get('progressToken')?.raw : undefined;
    const request = frameOf(id, method, sent);
    return new Promise((resolve, reject) => {
      const timeoutMs = options.timeoutMs ?? this.timeoutMs;
      const timer = timeoutMs === Infinity ? undefined : setTimeout(() => this.expire(id), timeoutMs);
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
      options.signal?.addEventListener('abort', () => this.cancel(id, 'Cancelled by the user'), { once: true });
      options.onSent?.(id, this.recorder.now());
      this.send(request);
    });
  }

  notify(method: string, params?: string): void {
    this.send(frameOf(undefined, method, params));
  }

  /** The clock stops while the user is being asked something, and starts over afterwards. */
  async hold<T>(work: Promise<T>): Promise<T> {
    this.holds++;
    try {
      return await work;
    } finally {
      if (--this.holds === 0) for (const { timer } of this.pending.values()) timer?.refresh();
    }
  }

  /** Of a request that is still open. */
  textOf(id: string): string | undefined {
    return this.pending.get(id)?.request;
  }

  /** If this request now fails, that is no fault of the server. */
  excuse(id: string | undefined, why: string): void {
    const pending = this.pending.get(id ?? '');
    if (pending) pending.excuse = why;
  }

  private send(text: string): void {
    this.transport.send(Buffer.from(text));
  }

  private cancel(id: string, reason: string): void {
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
    return Array.from(this.pending.values(), ({ label }) => label).filter((label) => label !== 'subscriptions/listen');
  }

  recentOutput(): Evidence[] {
    return this.transport.recentOutput();
  }

  /** Fails every open request, and marks each on the timeline as given up. */
  refuseAll(failure: Failure): void {
    for (const id of this.pending.keys()) this.fail(id, failure);
  }

  /** Gives up on one request, if it is still open. */
  fail(id: string, failure: Failure): void {
    const pending = this.settle(id);
    if (!pending) return;
    for (const question of pending.questions ?? []) question.abort();
    if (pending.excuse) {
      const cause = failure.stage === 'timeout' ? '' : ` ${failure.message}`;
      const excused = new Failure(failure.stage, `${pending.label} got no usable reply: ${pending.excuse}.${cause}`);
      this.recorder.event(this.transport.conn, 'breakpoint', excused.message, { id });
      return pending.reject(excused);
    }
    const attempt =
      (pending.isAttempt && (failure.stage === 'http' || failure.stage === 'timeout')) ||
      (pending.isHandshake && failure.suggestsOtherTransport) ||
      undefined;
    this.recorder.event(this.transport.conn, failure.stage === 'timeout' ? 'timeout' : 'unanswered', failure.message, {
      id,
      attempt,
      evidence: failure.evidence,
    });
    pending.reject(failure);
  }

  close(failure: Failure): void {
    this.closedBy = failure;
    for (const abort of this.answering.values()) abort.abort();
    for (const id of this.pending.keys()) this.settle(id)!.reject(failure);
  }

  receive(piece: LinePiece, carrier?: Carrier): void {
    if (!piece.frame) return this.nearMisses.noise(piece.text);
    piece.frame.messages.forEach((message, part) => {
      const span = once(() => spanOfMessage(piece.frame!.span ?? JsonSpan.of(piece.text), part));
      if (message.type === 'request') void this.answer(message, span().get('params')?.raw ?? '{}', carrier?.requestId);
      else if (message.type === 'notification') this.notice(message, () => span().raw);
      else if (message.type !== 'invalid') {
        // An HTTP response answers its own request, even when the server could not read the id.
        const id =
          message.type === 'error' && !this.pending.has(message.id ?? '')
            ? (carrier?.requestId ?? message.id)
            : message.id;
        if (id === undefined) this.nearMisses.unaddressed(message);
        else this.takeReply(id, message, piece.frame!.tooDeep ? undefined : span, carrier?.status);
      }
    });
  }

  private takeReply(
    id: string,
    { type, body, flaw }: Message,
    span: (() => JsonSpan) | undefined,
    status?: number,
  ): void {
    if (!span)
      return this.fail(
        id,
        new Failure(
          'limit',
          `The reply is nested more than ${formatCount(MAX_NESTING)} levels deep, which is Tapline's limit.`,
        ),
      );
    const pending = this.settle(id);
    const value = once(() => span().get(type) ?? JsonSpan.of('null'));
    if (pending)
      return pending.resolve({ failed: type === 'error', body, flaw, span, value, status, request: pending.request });
    this.nearMisses.unknownId(id);
  }

  private suspect(id: string, flaw: string, evidence?: Evidence[]): void {
    const pending = this.pending.get(id);
    if (!pending || pending.nearMiss) return;
    pending.nearMiss = new Failure('timeout', `The server's reply to ${pending.label} ${flaw}.`, evidence);
    clearTimeout(pending.timer);
    pending.timer = setTimeout(() => this.expire(id), NEAR_MISS_GRACE_MS);
  }

  private notice(message: Message, text: () => string): void {
    if (message.method === 'notifications/cancelled')
      this.answering.get(JSON.stringify(message.body.requestId))?.abort();
    if (message.method !== 'notifications/progress') return this.handlers.notification(message, text);
    const pending = this.byProgressToken.get(JSON.stringify(message.body.progressToken));
    if (!pending) return;
    if (performance.now() - pending.sentAt < LONGEST_EXTENSION_MS) pending.timer?.refresh();
    pending.onProgress?.(message.body);
  }

  private async answer(message: Message, params: string, carriedBy?: string): Promise<void> {
    const id = message.id!;
    const abort = new AbortController();
    const { inFlight } = this;
    this.answering.set(id, abort);
    const carrier = this.pending.get(carriedBy ?? '');
    if (carrier) (carrier.questions ??= []).push(abort);
    const answer = await this.handlers.request(
      message,
      params,
      abort.signal,
      inFlight.length === 1 ? inFlight[0] : undefined,
    );
    this.answering.delete(id);
    const outcome =
      'result' in answer
        ? `"result":${answer.result}`
        : `"error":${JSON.stringify({ code: answer.code ?? USER_REFUSED, message: answer.refusal })}`;
    if (!abort.signal.aborted) this.send(`{"jsonrpc":"2.0","id":${id},${outcome}}`);
  }

  private expire(id: string): void {
    const { nearMiss, label, isHandshake, timeoutMs = this.timeoutMs } = this.pending.get(id)!;
    if (this.holds > 0) return;
    const message =
      nearMiss?.message ??
      `${label} timed out: the server sent no reply${isHandshake ? '' : ' or progress'} for ${formatDuration(timeoutMs)}.`;
    this.fail(id, new Failure('timeout', message, [...(nearMiss?.evidence ?? []), ...this.recentOutput()]));
    if (!isHandshake && !nearMiss) this.sendCancellation(id, 'Timed out');
  }

  private sendCancellation(id: string, reason: string): void {
    this.handlers.withdrawn?.(id);
    const how = this.transport.withdraw?.(id);
    if (!how) return this.notify('notifications/cancelled', `{"requestId":${id},"reason":${JSON.stringify(reason)}}`);
    const text =
      how === 'unsent'
        ? `The server had not taken request ${id}, so Tapline will not send it.`
        : `Tapline closed the stream of request ${id}, which cancels it.`;
    this.recorder.event(this.transport.conn, 'unanswered', text, { id, cancelled: true });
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
