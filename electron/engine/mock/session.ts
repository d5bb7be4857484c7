/** The mock's side of JSON-RPC with one client, over either transport. */
import { formatBytes } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asObject, type JsonObject } from '../../../shared/json/value.ts';
import { MAX_FRAME_BYTES, MAX_NESTING } from '../../../shared/limits.ts';
import { envelope, withChanged, withoutMeta, withValue } from '../../../shared/mock/edit.ts';
import { isChange, isListenedFor, isLogWanted, SUBSCRIPTION_ID } from '../../../shared/mock/notices.ts';
import { type Frame, type Message, spanOfMessage } from '../../../shared/protocol/message.ts';
import {
  eraOf,
  INTERNAL_ERROR,
  META,
  MODERN_REVISION,
  REVISIONS,
  UNSUPPORTED_VERSION,
} from '../../../shared/protocol/revisions.ts';
import { reasonOf } from '../failure.ts';
import { aborted } from '../waiting.ts';
import { labelOf } from './misses.ts';
import type { Stage } from './play.ts';
import { Responder, subjectOf } from './responder.ts';
import { type Channel, Miss, type Turn } from './turn.ts';

export interface Mock extends Stage {
  answered(): void;
  missed(request: string, explanation: string): void;
}

const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;

export const errorReply = (code: number, message: string, id: string = 'null', data?: object): string =>
  envelope({ id, error: JSON.stringify({ code, message, data }) });

export const TOO_LARGE = errorReply(INVALID_REQUEST, `This is over the limit of ${formatBytes(MAX_FRAME_BYTES)}.`);

export class Session {
  private readonly responder: Responder;
  /** What a legacy client said once, for all its requests. */
  private readonly legacy: { capabilities: JsonObject; logLevel: unknown } = { capabilities: {}, logLevel: 'debug' };
  private readonly cancellers = new Map<string, AbortController>();
  private readonly listens = new Set<Turn>();
  private readonly awaited = new Map<string, (reply: JsonSpan) => void>();
  private readonly silent = new AbortController();
  private lastId = 0;

  constructor(private readonly mock: Mock) {
    this.responder = new Responder(mock);
  }

  /** Gives the reply, if the frame needs one and was not cancelled. */
  async receive(text: string, frame: Frame | undefined, channel: Channel): Promise<string | undefined> {
    if (!frame) return errorReply(PARSE_ERROR, 'This is not JSON.');
    if (frame.tooDeep)
      return errorReply(INVALID_REQUEST, `This is nested more than ${MAX_NESTING} levels deep.`, frame.messages[0]!.id);
    const span = JsonSpan.of(text);
    const all = await Promise.all(
      frame.messages.map((one, part) => this.take(one, spanOfMessage(span, part), channel)),
    );
    const replies = all.filter((reply) => reply !== undefined);
    const isBatch = span.type === 'array' && frame.messages.some(({ type }) => type !== 'invalid');
    return isBatch && replies.length > 0 ? `[${replies.join(',')}]` : replies[0];
  }

  /** The client will send no more, so whatever waits for it ends. */
  close(): void {
    this.silent.abort();
  }

  private async take(message: Message, span: JsonSpan, channel: Channel): Promise<string | undefined> {
    if (message.type === 'request') return this.answer(message, span, channel);
    if (message.type === 'invalid') return errorReply(INVALID_REQUEST, message.flaw!);
    if (message.type !== 'notification') this.awaited.get(message.id!)?.(span);
    else if (message.method === 'notifications/cancelled') {
      const id = span.get('params')?.get('requestId');
      if (id) this.cancellers.get(id.type === 'string' ? JSON.stringify(id.string) : id.raw)?.abort();
    }
    return undefined;
  }

  private async answer(message: Message, span: JsonSpan, channel: Channel): Promise<string | undefined> {
    const canceller = new AbortController();
    const turn = this.turnOf(message, span, {
      ...channel,
      signal: AbortSignal.any([channel.signal, canceller.signal]),
    });
    const { id, method, body } = turn;
    const requested = asObject(body._meta)[META.protocolVersion];
    if (turn.era === 'modern' && requested !== MODERN_REVISION)
      return errorReply(UNSUPPORTED_VERSION, 'Unsupported protocol version', id, { supported: REVISIONS, requested });
    if (method === 'initialize') this.legacy.capabilities = asObject(body.capabilities);
    if (method === 'logging/setLevel') this.legacy.logLevel = body.level;
    this.cancellers.set(message.id!, canceller);
    try {
      const reply = await (method === 'subscriptions/listen' ? this.listen(turn) : this.responder.replyTo(turn));
      this.mock.answered();
      return withValue(reply, ['id'], id);
    } catch (error) {
      if ((error as Error).name === 'AbortError') return undefined;
      const miss =
        error instanceof Miss ? error : new Miss(INTERNAL_ERROR, `Could not read the capture: ${reasonOf(error)}.`);
      this.mock.missed(labelOf(method, subjectOf(turn)), miss.message);
      return errorReply(miss.code, `Tapline mock: ${miss.message}`, id);
    } finally {
      this.cancellers.delete(message.id!);
    }
  }

  private turnOf({ method, body }: Message, span: JsonSpan, channel: Channel): Turn {
    const era = eraOf(body);
    const capabilities = asObject(body._meta)[META.clientCapabilities];
    const turn: Turn = {
      ...channel,
      id: span.get('id')!.raw,
      method: method!,
      params: span.get('params'),
      body,
      era,
      capabilities: era === 'modern' ? asObject(capabilities) : this.legacy.capabilities,
      notify: (...notice) => this.notify(turn, ...notice),
      request: (request) => this.request(turn, request),
    };
    return turn;
  }

  private notify(turn: Turn, method: string, message: string, progressToken: string | undefined): void {
    const params = JsonSpan.of(message).get('params');
    if (method === 'notifications/progress') {
      if (progressToken) turn.send(withValue(message, ['params', 'progressToken'], progressToken));
    } else if (method === 'notifications/message') {
      const least = turn.era === 'modern' ? asObject(turn.body._meta)[META.logLevel] : this.legacy.logLevel;
      if (isLogWanted(least, params?.get('level')?.string)) turn.send(message);
    } else if (turn.era === 'modern' && isChange(method)) {
      for (const listen of this.listens)
        if (isListenedFor(asObject(listen.body.notifications), method, params?.get('uri')?.string))
          listen.send(withValue(message, ['params', '_meta', SUBSCRIPTION_ID], listen.id));
    } else turn.send(withChanged(message, 'params', (own) => withoutMeta(own, SUBSCRIPTION_ID)));
  }

  private request(turn: Turn, message: string): Promise<JsonSpan> {
    const id = String(++this.lastId);
    const reply = new Promise<JsonSpan>((resolve) => this.awaited.set(id, resolve));
    turn.send(withValue(message, ['id'], id));
    return Promise.race([reply, this.abandoned(turn)]).finally(() => this.awaited.delete(id));
  }

  private listen(turn: Turn): Promise<never> {
    const params = withValue(
      `{"notifications":${turn.params?.get('notifications')?.raw ?? '{}'}}`,
      ['_meta', SUBSCRIPTION_ID],
      turn.id,
    );
    turn.send(envelope({ method: '"notifications/subscriptions/acknowledged"', params }));
    this.listens.add(turn);
    return this.abandoned(turn).finally(() => this.listens.delete(turn));
  }

  private abandoned({ signal }: Turn): Promise<never> {
    return aborted(AbortSignal.any([signal, this.silent.signal]));
  }
}

/** In valid JSON a line break can only be white space, which a body that was recorded over HTTP may hold. */
export const onOneLine = (message: string): string => message.replace(/[\r\n]/g, '');
