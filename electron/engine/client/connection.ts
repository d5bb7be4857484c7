/** One run of a server, from launch or connect to its end. The window and the command line both drive this. */
import { setMaxListeners } from 'node:events';
import type { EventName } from '../../../shared/capture/record.ts';
import type { JsonObject } from '../../../shared/json/value.ts';
import type { Member } from '../../../shared/json/write.ts';
import type { Asker } from '../../../shared/protocol/asks.ts';
import { featuresIn } from '../../../shared/protocol/client-profile.ts';
import type { Message } from '../../../shared/protocol/message.ts';
import { type Era, META, REVISIONS } from '../../../shared/protocol/revisions.ts';
import type { LinePiece } from '../../../shared/protocol/split-line.ts';
import type { ClientSettings, RecordedClient, ServerSettings } from '../../../shared/servers/settings.ts';
import type { SignInPatience } from '../auth/authorizer.ts';
import type { LoginStore } from '../auth/login.ts';
import type { Gate } from '../breakpoints/gate.ts';
import type { OwnWire } from '../breakpoints/own-wire.ts';
import type { Recorder } from '../capture/recorder.ts';
import { Failure } from '../failure.ts';
import { describeEnding } from '../transports/ending.ts';
import type { HttpTransport } from '../transports/http.ts';
import type { StdioOptions } from '../transports/stdio.ts';
import type { Carrier, Ending, Transport, TransportListener } from '../transports/transport.ts';
import { type Agreement, Handshake, modernMeta } from './handshake.ts';
import { Inputs, type Resolution } from './inputs.ts';
import { KnownTools } from './known-tools.ts';
import { Negotiation } from './negotiation.ts';
import { Peer, type Reply, type RequestOptions } from './peer.ts';
import { Renewal } from './renewal.ts';

export interface ConnectionOptions {
  settings: ServerSettings;
  recorder: Recorder;
  fromTerminal: boolean;
  ask: Asker;
  logins: LoginStore;
  signInPatience?: SignInPatience;
  /** Breakpoints and faults. */
  gate?: Gate;
  /** The era that this server spoke last time. */
  knownEra?: Era;
  /** Tapline stands in for this client: its name, its capabilities, and its revision if the server has it. */
  recordedClient?: RecordedClient;
  /** Answers a question of the server's before the user is asked. */
  answerFirst?(method: string, params: string): Resolution | undefined;
  onLaunch?(pid: number | undefined): void;
  onNotification?(message: Message, text: () => string): void;
  onFrame?(piece: LinePiece): void;
  onNoise?(text: string): void;
  onWarning?(text: string): void;
  /** The server forgot its session, and a new one has begun. */
  onRenewed?(): void;
  /** Called for each process that ends, with a failure if it should not have. */
  onEnd?(ending: Ending, failure: Failure | undefined): void;
}

/** These change nothing, so they can be sent again in the new session. */
const REPEATABLE = /\/(?:list|read)$|^(?:ping|prompts\/get|completion\/complete)$/;

const CUT_OFF = 'A rule broke the connection on purpose.';

export class Connection {
  readonly tools = new KnownTools();
  readonly inputs: Inputs;
  /** Called at each reply, which shows that the server can be reached. */
  onReply: (() => void) | undefined;
  private client: ClientSettings | undefined;
  private conn = 0;
  private launching: Promise<unknown> | undefined;
  private transport: Transport | undefined;
  private http: HttpTransport | undefined;
  private peer: Peer | undefined;
  private wire: OwnWire | undefined;
  private isCutOff = false;
  private agreed: Agreement | undefined;
  private readonly negotiation: Negotiation;
  private readonly renewal = new Renewal(() => this.beginNewSession());
  private readonly closing = new AbortController();

  constructor(private readonly options: ConnectionOptions) {
    const {
      settings: { client },
      recordedClient: recorded,
    } = options;
    this.client = recorded ? { ...client, features: featuresIn(recorded.capabilities), recorded } : client;
    this.inputs = new Inputs(
      () => this.client,
      (ask, signal) => this.peer!.hold(options.ask(ask, signal)),
      options.answerFirst,
    );
    this.negotiation = new Negotiation(options, {
      launch: (after) => (this.launching = this.launch(after)),
      close: (reason) => this.transport!.close(reason),
    });
    setMaxListeners(0, this.closed);
  }

  /** Aborts, with a Failure, when the connection is over. */
  get closed(): AbortSignal {
    return this.closing.signal;
  }

  get isHttp(): boolean {
    return this.options.settings.target.transport === 'http';
  }

  get timeoutMs(): number {
    return this.options.settings.timeoutSeconds * 1000;
  }

  get agreement(): Agreement {
    if (!this.agreed) throw new Error('The server has not finished its handshake.');
    return this.agreed;
  }

  /** When it fails, the cause is on record and the server has been ended. */
  async open(): Promise<Agreement> {
    const { protocol } = this.options.settings;
    try {
      const agreement = (this.agreed = await this.negotiation.run());
      const { protocolVersion } = agreement.identity;
      if (protocol !== 'auto' && protocolVersion !== protocol)
        this.warn(`The protocol is pinned to ${protocol}, but the server chose ${protocolVersion ?? 'none'}.`);
      else if (!REVISIONS.some((known) => known === protocolVersion))
        this.warn(
          `The server chose the protocol version ${protocolVersion ?? 'none'}, which does not exist. A host would disconnect.`,
        );
      this.transport!.forgetProbe?.();
      await this.sendLogLevel();
      return agreement;
    } catch (error) {
      if (error instanceof Failure && error.stage !== 'exit' && error.stage !== 'cancelled') this.report(error);
      await this.close('The handshake failed.');
      throw error;
    }
  }

  async request(method: string, params?: string, options: RequestOptions = {}): Promise<Reply> {
    const send = async (): Promise<Reply> => {
      if (this.renewal.running) await this.renewal.running;
      // A stream of notifications has no end to wait for.
      const timeoutMs = method === 'subscriptions/listen' ? Infinity : options.timeoutMs;
      const reply = await this.peer!.request(method, params, { ...options, timeoutMs, meta: this.meta() });
      if (!reply.failed) this.onReply?.();
      return reply;
    };
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof Failure && error.stage === 'session' && (await this.renewal.renew()))) throw error;
      if (REPEATABLE.test(method)) return send();
      throw new Failure('session', `${error.message} Tapline began a new session, and did not repeat the request.`);
    }
  }

  notify(method: string, params?: string): void {
    this.peer?.notify(method, params);
  }

  sendBytes(bytes: Buffer, onLost?: (failure: Failure) => void): void {
    this.transport?.send(bytes, (failure, id) => {
      if (id !== undefined) this.giveUp(id, failure);
      else this.event('warning', failure.message);
      onLost?.(failure);
    });
  }

  /** Takes new roots or a new log level without starting over. */
  async changeClient(client: ClientSettings | undefined): Promise<void> {
    const before = this.client;
    this.client = client;
    if (this.agreement.era === 'modern') return;
    if (String(before?.roots) !== String(client?.roots)) this.notify('notifications/roots/list_changed');
    if (before?.logLevel !== client?.logLevel) await this.sendLogLevel();
  }

  async refreshToken(): Promise<void> {
    await this.http?.authorizer.refresh();
  }

  /** Puts a failure of the whole connection on the timeline. */
  report(failure: Failure): void {
    if (this.wire?.hasInterfered && !this.agreed)
      return this.event('breakpoint', `The handshake failed after a breakpoint or a fault. ${failure.message}`);
    this.event('failure', failure.message, {
      stage: failure.stage,
      evidence: failure.evidence,
    });
  }

  /** Marks what the peer is not waiting on: a call between two of its requests, or a request sent as bytes. */
  giveUp(id: string, { stage, message, evidence }: Failure): void {
    this.event('unanswered', message, {
      id,
      evidence,
      cancelled: stage === 'cancelled' || undefined,
    });
  }

  async close(reason: string): Promise<void> {
    this.wire?.close();
    this.peer?.cancelAll(reason);
    this.closing.abort(new Failure('cancelled', reason));
    this.inputs.close();
    await this.launching?.catch(() => {});
    await this.transport?.close(reason);
  }

  private meta(): Member[] {
    const { era, capabilities } = this.agreement;
    if (era === 'legacy') return [];
    // A modern server sends no logs unless each request asks for them.
    const level = this.client?.logLevel ?? (capabilities.logging ? 'debug' : undefined);
    return [...modernMeta(this.client), ...(level ? [[META.logLevel, `"${level}"`] as const] : [])];
  }

  private async sendLogLevel(): Promise<void> {
    const level = this.client?.logLevel;
    if (level && this.agreement.era === 'legacy')
      await this.peer!.request('logging/setLevel', JSON.stringify({ level }));
  }

  event(name: EventName, text: string, data?: JsonObject): void {
    this.options.recorder.event(this.conn, name, text, data);
  }

  warn(text: string): void {
    this.event('warning', text);
    this.options.onWarning?.(text);
  }

  private handshake(): Handshake {
    return new Handshake(this.peer!, this.client, this.timeoutMs, this.http);
  }

  private async beginNewSession(): Promise<void> {
    this.warn('The server lost its session, so Tapline begins a new one.');
    this.agreed = await this.handshake().legacy(this.agreement.identity.protocolVersion);
    await this.sendLogLevel();
    this.options.onRenewed?.();
  }

  private receive(piece: LinePiece, carrier?: Carrier): void {
    if (!carrier && !piece.frame && piece.text.trim()) this.options.onNoise?.(piece.text);
    if (piece.frame) this.options.onFrame?.(piece);
    this.peer!.receive(piece, carrier);
  }

  private async wireFor(gate: Gate, conn: number): Promise<OwnWire> {
    return new (await import('../breakpoints/own-wire.ts')).OwnWire(gate, this.options.recorder, conn, {
      peer: () => this.peer!,
      receive: (piece, carrier) => this.receive(piece, carrier),
      write: (bytes) => this.transport!.write(bytes),
      disconnect: () => {
        this.isCutOff = true;
        this.peer!.close(new Failure('exit', CUT_OFF));
        void this.close(CUT_OFF);
      },
    });
  }

  private listenerFor(conn: number, wire: OwnWire | undefined): TransportListener {
    return {
      receive: (piece, carrier) => (wire ? wire.receive(piece, carrier) : this.receive(piece, carrier)),
      screen: (bytes, write) => (wire ? wire.send(bytes, write) : write(bytes)),
      refuse: (failure) => {
        if (this.peer!.inFlight.length === 0) this.report(failure);
        this.peer!.refuseAll(failure);
      },
      // The response is over, but its reply may yet come out of the gate.
      fail: (id, failure) => wire?.caughtReplies.has(id) || this.peer!.fail(id, failure),
      warn: (text) => this.warn(text),
      ended: (ending) => this.ended(conn, ending),
      ask: this.options.ask,
      hold: (work) => this.peer!.hold(work),
      inputSchemaOf: (tool) => this.tools.find(tool)?.get('inputSchema'),
    };
  }

  private async launch(after: StdioOptions['after']): Promise<Handshake> {
    this.closed.throwIfAborted();
    const { recorder, gate } = this.options;
    const conn = (this.conn = recorder.newConnection());
    this.wire = gate && (await this.wireFor(gate, conn));
    this.transport = await this.transportFor(conn, after);
    this.peer = new Peer(this.transport, recorder, this.timeoutMs, {
      notification: (message, text) => this.options.onNotification?.(message, text),
      withdrawn: (id) => this.wire?.withdraw(id),
      request: (message, params, signal, during) => this.inputs.answer(message, params, signal, during),
    });
    this.options.onLaunch?.(this.transport.pid);
    return this.handshake();
  }

  private async transportFor(conn: number, after: StdioOptions['after']): Promise<Transport> {
    const { settings, recorder, fromTerminal, logins, signInPatience } = this.options;
    const { target } = settings;
    const listener = this.listenerFor(conn, this.wire);
    if (target.transport === 'http') {
      const http = await import('../transports/http.ts');
      return (this.http = new http.HttpTransport(target, logins, conn, recorder, listener, signInPatience));
    }
    const { StdioTransport } = await import('../transports/stdio.ts');
    return StdioTransport.launch({ target, fromTerminal, after }, conn, recorder, listener);
  }

  private ended(conn: number, ending: Ending): void {
    this.wire?.close();
    const { inFlight } = this.peer!;
    const { code, signal, requested } = ending;
    const unexpected = !requested && !this.negotiation.isProbing;
    const how = !requested && this.negotiation.isProbing ? `${ending.how} after the probe` : ending.how;
    const message = describeEnding(how, { unexpected, isPastHandshake: this.agreed !== undefined, inFlight });
    const evidence = unexpected ? [...ending.evidence, ...(this.agreed ? [] : ending.startUpEvidence)] : [];
    this.options.recorder.event(conn, ending.event, message, { code, signal, unexpected, inFlight, evidence });
    const failure = new Failure(requested ? 'cancelled' : 'exit', message, evidence);
    this.peer!.close(failure);
    if (unexpected) {
      this.closing.abort(failure);
      this.inputs.close();
    }
    if (this.isCutOff) this.options.onEnd?.({ ...ending, brief: 'cut off' }, new Failure('exit', CUT_OFF));
    else this.options.onEnd?.(ending, unexpected ? failure : undefined);
  }
}
