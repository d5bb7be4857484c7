/** Puts one exchange of an HTTP tap through its gate. */
import type http from 'node:http';
import type { Sender } from '../../../shared/breakpoints/frame-filter.ts';
import type { Action } from '../../../shared/breakpoints/interventions.ts';
import { MAX_FRAME_BYTES } from '../../../shared/limits.ts';
import type { Message } from '../../../shared/protocol/message.ts';
import { RecentMap } from '../../../shared/recent-map.ts';
import { readBody } from '../http/bodies.ts';
import type { ExchangeLog } from '../tap/exchange-log.ts';
import type { Tape } from '../tap/tape.ts';
import type { Passing, Wire } from './caught.ts';
import { Events, frameIn } from './framing.ts';
import { type Gate, OpenCalls } from './gate.ts';
import { Valve } from './valve.ts';

export interface TapSession {
  calls: OpenCalls;
  /** On HTTP+SSE, the stream that takes every reply. */
  stream?: Valve;
}

/** By session id, or by the address that HTTP+SSE posts to. */
export class TapSessions extends RecentMap<unknown, TapSession> {
  constructor() {
    super(10_000);
  }

  /** Stateless clients all count their ids from 0, so each of their exchanges stands alone. */
  of({ headers, url }: http.IncomingMessage): TapSession {
    const id = headers['mcp-session-id'];
    const session = this.get(id ?? url) ?? { calls: new OpenCalls() };
    if (id !== undefined) this.set(id, session);
    return session;
  }
}

export class HttpWire implements Wire {
  constructor(
    private readonly gate: Gate,
    readonly recorder: Tape,
    private readonly log: ExchangeLog,
    readonly session: TapSession,
    private readonly response: http.ServerResponse,
    /** Posts a reply to the server in the host's place. */
    private readonly post: (body: Buffer) => void,
  ) {}

  readonly record: Wire['record'] = (step) => this.log.inOrder(step);

  requestOf(id: string): Message | undefined {
    this.catchUp();
    return this.log.requestWith(id);
  }

  disconnect(): void {
    this.log.cutByTap();
    this.response.destroy();
  }

  catchUp(): void {
    this.recorder.catchUp();
  }

  onAction(from: Sender, message: Message, action: Action): void {
    if (from === 'client' && !['hold', 'delay', 'forward'].includes(action))
      this.log.altered(message, action !== 'edit');
  }

  abandon(): void {
    this.gate.discard(this, 'The exchange was closed');
  }

  /** `send` gets the body, and whether it was altered. It is not called for one that must not reach the server. */
  async screenRequest(request: http.IncomingMessage, send: (body: Buffer, isAltered: boolean) => void): Promise<void> {
    const { response, session } = this;
    const accept = (): void => void response.writeHead(202).end();
    await this.screenBody(request, 'client', send, (message) => ({
      answer: (reply) => {
        if (!session.stream) return void response.writeHead(200, { 'content-type': 'application/json' }).end(reply);
        session.stream.inject(reply);
        accept();
      },
      // A request that is lost gets no response at all.
      drop: () => (message.type !== 'request' || session.stream) && accept(),
    }));
  }

  async screenResponse(answer: http.IncomingMessage, send: (body: Buffer, isAltered: boolean) => void): Promise<void> {
    await this.screenBody(answer, 'server', send, () => ({ answer: this.post }));
  }

  valve(): Valve {
    const { gate, session } = this;
    return new Valve({
      gate,
      wire: this,
      calls: session.calls,
      from: 'server',
      framing: new Events(),
      answer: this.post,
    });
  }

  private async screenBody(
    stream: http.IncomingMessage,
    from: Sender,
    send: (body: Buffer, isAltered: boolean) => void,
    waysOf: (message: Message) => Pick<Passing, 'answer' | 'drop'>,
  ): Promise<void> {
    const { chunks, ending } = await readBody(stream, MAX_FRAME_BYTES);
    if (ending !== 'whole' || this.response.destroyed) return void this.response.destroy();
    const body = Buffer.concat(chunks);
    const frame = frameIn(body);
    const forward = (altered?: Buffer): void => send(altered ?? body, altered !== undefined);
    const passing = frame?.message.type !== 'invalid' && frame && { ...frame, ...waysOf(frame.message), from, forward };
    if (!passing || !this.gate.catches(this, this.session.calls, passing)) forward();
  }
}
