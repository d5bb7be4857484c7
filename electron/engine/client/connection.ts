/** One run of a server, from launch to exit. The window and the command line both drive this. */
import { type Member, objectOf } from '../../../shared/json/write.ts';
import type { Message } from '../../../shared/protocol/message.ts';
import { type Era, MODERN_REVISION } from '../../../shared/protocol/revisions.ts';
import type { ServerSettings } from '../../../shared/servers/settings.ts';
import type { Recorder } from '../capture/recorder.ts';
import { Failure } from '../failure.ts';
import { type StdioOptions, StdioTransport } from '../transports/stdio.ts';
import type { Ending, Transport, TransportListener } from '../transports/transport.ts';
import { type Agreement, openEither, openLegacy, openModern } from './handshake.ts';
import { Peer, type Reply, type RequestOptions } from './peer.ts';

export interface ConnectionOptions {
  settings: ServerSettings;
  recorder: Recorder;
  fromTerminal: boolean;
  /** The era that this server spoke last time. */
  knownEra?: Era;
  onLaunch?(pid: number | undefined): void;
  onNotification?(message: Message): void;
  onNoise?(text: string): void;
  onWarning?(text: string): void;
  /** Called for each process that ends, with a failure if it should not have. */
  onEnd?(ending: Ending, failure: Failure | undefined): void;
}

export class Connection {
  private conn = 0;
  private launching: Promise<unknown> | undefined;
  private transport: Transport | undefined;
  private peer: Peer | undefined;
  private agreement: Agreement | undefined;
  /** While true, an exit may be the probe's doing, and the server gets a second launch. */
  private probing = false;
  private closing = false;

  constructor(private readonly options: ConnectionOptions) {}

  /** When it fails, the cause is on record and the server has been ended. */
  async open(): Promise<Agreement> {
    const { settings } = this.options;
    try {
      const agreement = (this.agreement = await this.negotiate());
      const { protocolVersion } = agreement.identity;
      if (settings.protocol !== 'auto' && protocolVersion !== settings.protocol) {
        this.warn(`The protocol is pinned to ${settings.protocol}, but the server chose ${protocolVersion ?? 'none'}.`);
      }
      return agreement;
    } catch (error) {
      if (error instanceof Failure && error.stage !== 'exit' && error.stage !== 'cancelled') this.report(error);
      await this.close('The handshake failed.');
      throw error;
    }
  }

  request(method: string, params?: string, options: RequestOptions = {}): Promise<Reply> {
    if (!this.agreement) return Promise.reject(new Error('The server has not finished its handshake.'));
    return this.peer!.request(method, params, { ...options, meta: this.agreement.meta });
  }

  callTool(name: string, argumentsJson: string, onProgress: RequestOptions['onProgress'] = () => {}): Promise<Reply> {
    const params: Member[] = [
      ['name', JSON.stringify(name)],
      ['arguments', argumentsJson],
    ];
    return this.request('tools/call', objectOf(params), { label: `tools/call ${name}`, onProgress });
  }

  notify(method: string, params?: string): void {
    this.peer?.notify(method, params);
  }

  cancel(requestId: string): void {
    this.peer?.cancel(requestId, 'Cancelled by the user');
  }

  /** Puts a failure on the timeline. */
  report(failure: Failure): void {
    this.options.recorder.event(this.conn, 'failure', failure.message, {
      stage: failure.stage,
      evidence: failure.evidence,
    });
  }

  async close(reason: string): Promise<void> {
    this.closing = true;
    await this.launching?.catch(() => {});
    this.peer?.cancelAll(reason);
    await this.transport?.close(reason);
  }

  private warn(text: string): void {
    this.options.recorder.event(this.conn, 'warning', text);
    this.options.onWarning?.(text);
  }

  private async negotiate(): Promise<Agreement> {
    const { settings, knownEra } = this.options;
    const peer = await this.launch();
    if (settings.protocol === MODERN_REVISION) return openModern(peer);
    if (settings.protocol !== 'auto') return openLegacy(peer, settings.protocol);
    const timeoutMs = settings.timeoutSeconds * 1000;
    if (knownEra === 'legacy') {
      return openLegacy(peer).catch(async (error: unknown) => {
        if (!(error instanceof Failure && error.stage === 'handshake')) throw error;
        // It may have moved to the modern era since. If not, the first refusal is the one to tell.
        return openModern(peer).catch(() => Promise.reject(error));
      });
    }

    this.probing = true;
    let outcome: Agreement | 'slow-start' | 'probe-exit';
    try {
      outcome = await openEither(peer, timeoutMs, knownEra === 'modern');
    } catch (error) {
      if (!(error instanceof Failure && error.stage === 'exit')) throw error;
      outcome = 'probe-exit';
    } finally {
      this.probing = false;
    }
    if (typeof outcome === 'object') return outcome;
    await this.transport!.close('The server speaks the modern era.');
    return (outcome === 'probe-exit' ? openLegacy : openModern)(await this.launch(outcome));
  }

  private launch(after?: StdioOptions['after']): Promise<Peer> {
    if (this.closing) throw new Failure('cancelled', 'The server was stopped before its handshake.');
    const { settings, recorder, fromTerminal } = this.options;
    const conn = (this.conn = recorder.newConnection());
    const listener: TransportListener = {
      receive: (piece) => {
        if (!piece.frame && piece.text.trim()) this.options.onNoise?.(piece.text);
        this.peer!.receive(piece);
      },
      warn: (text) => this.warn(text),
      refuse: (failure) => {
        if (this.peer!.inFlight.length === 0) this.report(failure);
        this.peer!.refuseAll(failure);
      },
      ended: (ending) => this.ended(conn, ending),
    };
    const launched = StdioTransport.launch(
      { target: settings.target, fromTerminal, after },
      conn,
      recorder,
      listener,
    ).then((transport) => {
      this.transport = transport;
      this.peer = new Peer(transport, recorder, settings.timeoutSeconds * 1000);
      this.peer.onNotification = this.options.onNotification;
      this.options.onLaunch?.(transport.pid);
      return this.peer;
    });
    this.launching = launched;
    return launched;
  }

  private ended(conn: number, ending: Ending): void {
    const { inFlight } = this.peer!;
    const { code, signal, requested } = ending;
    const during = inFlight.length > 0 ? ` during ${inFlight.slice(0, 5).join(', ')}` : '';
    const when = requested
      ? ''
      : this.agreement
        ? during
        : this.probing
          ? ' after the probe'
          : ' before it finished the handshake';
    const message = `The server ${ending.how}${when}.`;
    const unexpected = !requested && !this.probing;
    const evidence = unexpected ? [...ending.evidence, ...(this.agreement ? [] : ending.startUpEvidence)] : [];
    this.options.recorder.event(conn, 'exit', message, { code, signal, unexpected, inFlight, evidence });
    const failure = new Failure(requested ? 'cancelled' : 'exit', message, evidence);
    this.peer!.close(failure);
    this.options.onEnd?.(ending, unexpected ? failure : undefined);
  }
}
