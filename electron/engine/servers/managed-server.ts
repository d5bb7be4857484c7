/** A saved server while the app runs: its process or connection, and the capture being recorded. */
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { OutgoingRequest, ServerEntry, ServerState } from '../../../shared/api.ts';
import type { Run, SavedCalls } from '../../../shared/api/calls.ts';
import { callParams } from '../../../shared/protocol/calls.ts';
import { statusOfLogin } from '../auth/login.ts';
import { Gate } from '../breakpoints/gate.ts';
import type { CaptureFile } from '../capture/capture-file.ts';
import { type Offload, Recorder } from '../capture/recorder.ts';
import { Connection } from '../client/connection.ts';
import type { Reply } from '../client/peer.ts';
import { Failure, reasonOf } from '../failure.ts';
import { Turns } from '../waiting.ts';
import { CallLog, type EndedRun } from './call-log.ts';
import { KeptValues } from './kept-values.ts';
import { LiveSession } from './live-session.ts';
import { OpenAsks } from './open-asks.ts';
import { type RecordHost, ServerRecord } from './server-record.ts';
import { watchSources } from './source-watcher.ts';
import type { SavedServer } from './store.ts';

export interface ServerHost extends RecordHost {
  fromTerminal: boolean;
  offload: Offload;
  createCapture(server: SavedServer): CaptureFile;
  /** For the history, which can wait until a quick result is on screen. */
  changedSoon(): void;
  gateChanged(): void;
  hasCapture(path: string): boolean;
  unrecorded(server: string, method: string, text: string): void;
}

interface Recording {
  recorder: Recorder;
  file: CaptureFile;
  since: number;
}

const UNRECORDED_LENGTH = 200_000;
/** A server on HTTP restarts by itself after a change, and takes a while to listen again. */
const RECONNECT = { pauseMs: 700, tries: 15 };

function statusOf(outcome: Reply | Error): Run['status'] {
  if (outcome instanceof Error)
    return outcome instanceof Failure && outcome.stage === 'cancelled' ? 'cancelled' : 'no reply';
  if (outcome.failed) return 'error';
  return outcome.body.isError === true ? 'tool error' : 'ok';
}

export class ManagedServer {
  readonly record: ServerRecord;
  readonly drafts: KeptValues<unknown>;
  readonly log: CallLog;
  readonly asks = new OpenAsks(() => this.host.changed());
  /** It outlasts a restart of the server, so that a handshake can be caught. */
  readonly gate = new Gate().on('change', () => this.host.gateChanged());
  private readonly subscribed = new Set<string>();
  private state: ServerState = 'stopped';
  private pid: number | undefined;
  private ending: string | undefined;
  private connection: Connection | undefined;
  private session: LiveSession | undefined;
  private recording: Recording | undefined;
  /** Settles when the latest start has connected or failed. */
  private opened: Promise<void> = Promise.resolve();
  private stopWatching: (() => void) | undefined;
  private changes = 0;
  private startedAt: number | undefined;
  private readonly startsAndStops = new Turns();

  constructor(
    saved: SavedServer,
    private readonly host: ServerHost,
  ) {
    const changed = (): void => {
      // The record says which file holds the saved calls, and which of them are allowed.
      this.log.revision++;
      host.changed();
    };
    this.record = new ServerRecord(saved, { ...host, changed });
    const kept = <T>(kind: 'drafts' | 'history'): KeptValues<T> =>
      new KeptValues<T>(kind, saved.id, (error) =>
        host.storageProblem(`Could not keep the ${kind} of ${this.name}: ${reasonOf(error)}`),
      );
    this.drafts = kept('drafts');
    this.log = new CallLog(kept('history'), host.hasCapture, host.changedSoon);
  }

  get name(): string {
    return this.record.saved.settings.name;
  }

  get entry(): ServerEntry {
    const { state, pid, ending, recording, record } = this;
    const { id, settings, demo = false, era, source, watch, silenced } = record.saved;
    return {
      id,
      settings,
      demo,
      source,
      watch,
      silenced,
      state,
      pid,
      ending,
      capture: recording?.file.path,
      recordingSince: recording?.since,
      startedAt: this.startedAt,
      recordingProblem: recording?.file.problem,
      isApproved: record.isApproved,
      missingSecrets: record.missingSecrets,
      remembersLegacy: era === 'legacy' && settings.protocol === 'auto' && settings.target.transport === 'stdio',
      asks: this.asks.all,
      subscriptions: Array.from(this.subscribed, (uri) => record.masker.text(uri)),
      login: statusOfLogin(record.logins.get()),
      callsRevision: this.log.revision,
    };
  }

  get isRunning(): boolean {
    return this.state === 'starting' || this.state === 'ready';
  }

  get live(): LiveSession {
    if (!this.session || this.state !== 'ready') throw new Error(`${this.name} is not connected. Start it first.`);
    return this.session;
  }

  /** Waits for a start that is under way, and for its catalog. */
  async connected(): Promise<LiveSession> {
    await this.startsAndStops.idle;
    await this.opened;
    await this.live.listed;
    return this.live;
  }

  checkStartable(): void {
    const {
      isApproved,
      missingSecrets: [missing],
    } = this.record;
    if (!isApproved) throw new Error(`${this.name} came from a file, and has not been approved as it now is.`);
    if (missing) throw new Error(`${this.name} needs a value for ${missing} before it can start.`);
  }

  start(reason: string = 'Restarting.'): Promise<void> {
    return this.startsAndStops.take(async () => {
      this.checkStartable();
      const { masker, saved } = this.record;
      await this.disconnect(reason);
      // A new masker means new settings, which the header of the old capture does not describe.
      if (this.recording?.recorder.masker !== masker || this.recording.file.problem) await this.closeRecording();
      if (!this.recording) {
        const file = this.host.createCapture(saved);
        this.recording = { file, recorder: new Recorder(masker, file, this.host.offload), since: Date.now() };
      }
      this.startedAt = Math.floor(this.recording.since + this.recording.recorder.now());
      this.opened = this.connect(this.recording.recorder);
      if (!this.stopWatching) this.rewatch();
    });
  }

  stop(reason: string): Promise<void> {
    this.changes++;
    return this.startsAndStops.take(async () => {
      await this.disconnect(reason);
      await this.closeRecording();
      this.update('stopped');
      this.rewatch();
    });
  }

  /** Files are watched from Start to Stop, crashes included, since the next save is often the cure. */
  rewatch(): void {
    const { watch } = this.record.saved;
    this.stopWatching?.();
    const onChange = (file: string): void =>
      void this.afterChange(file).catch((error: unknown) => this.host.storageProblem(reasonOf(error)));
    this.stopWatching =
      watch && this.state !== 'stopped' ? watchSources(watch, onChange, this.host.storageProblem) : undefined;
  }

  /** Gives the time at which it was sent. */
  async send(request: OutgoingRequest, onEnd?: () => void): Promise<number> {
    const { live, record } = this;
    const { recorder, file, since } = this.recording!;
    const { method } = request;
    const params = request.params && record.unmask(request.params);
    if (method.startsWith('notifications/')) return this.timed(() => live.connection.notify(method, params));
    const endRun = method === 'tools/call' && params ? this.log.begin(recorder.masker.typed(params)) : undefined;
    const end = (run?: EndedRun): void => {
      endRun?.(run);
      this.host.changedSoon();
    };
    this.host.changedSoon();
    const done = (outcome: Reply | Error, t: number): void => {
      const text = (): string => (outcome instanceof Error ? outcome.message : outcome.span().raw);
      if (file.problem)
        this.host.unrecorded(record.saved.id, method, recorder.masker.text(text()).slice(0, UNRECORDED_LENGTH));
      const run = {
        capture: file.path,
        t,
        at: Math.round(since + t),
        ms: recorder.now() - t,
        status: statusOf(outcome),
      };
      end(file.problem ? undefined : run);
      onEnd?.();
    };
    return live.start({ ...request, params }, done).catch((error: unknown) => {
      end();
      throw error;
    });
  }

  sendBytes(bytes: Buffer): number {
    const { connection } = this.live;
    return this.timed(() => connection.sendBytes(bytes));
  }

  savedCalls(): SavedCalls {
    return this.log.savedCalls(this.record.saved, this.connection?.tools);
  }

  /** One after another, and only those that are read-only or that the user has allowed. */
  async runSavedCalls(): Promise<void> {
    const { live } = this;
    await live.listed;
    const unsent: string[] = [];
    for (const call of this.savedCalls().calls) {
      if (this.session !== live || this.state !== 'ready') return;
      const params = callParams(call.tool, call.arguments);
      if (call.isReadOnly || call.isAllowed)
        await new Promise<void>((resolve, reject) =>
          this.send({ method: 'tools/call', params, task: 'required' }, resolve).catch(reject),
        ).catch((error: unknown) => unsent.push(`${call.name}: ${reasonOf(error)}`));
    }
    if (unsent.length > 0) throw new Error(unsent.join('\n'));
  }

  private async afterChange(file: string): Promise<void> {
    const change = ++this.changes;
    const isHttp = this.record.saved.settings.target.transport === 'http';
    for (let tries = isHttp ? RECONNECT.tries : 1; tries > 0; tries--) {
      if (isHttp) await sleep(RECONNECT.pauseMs);
      if (change !== this.changes) return;
      await this.start(`${path.basename(file)} changed.`);
      await this.opened;
      if (this.state === 'ready') return change === this.changes ? this.runSavedCalls() : undefined;
    }
  }

  private timed(send: () => void): number {
    const t = this.recording!.recorder.now();
    send();
    return t;
  }

  private async closeRecording(): Promise<void> {
    await this.recording?.recorder.close();
    this.recording = undefined;
  }

  private async disconnect(reason: string): Promise<void> {
    const { connection } = this;
    this.connection = this.session = undefined;
    if (this.isRunning) this.update('stopping');
    await connection?.close(reason);
  }

  private connect(recorder: Recorder): Promise<void> {
    const { record } = this;
    const ifCurrent = (step: () => void): void => void (this.connection === connection && step());
    const calls = new Map<string, AbortController>();
    const begin = (): void => void (this.session = new LiveSession(connection, this.subscribed, calls));
    const connection: Connection = new Connection({
      settings: record.revealed,
      recorder,
      fromTerminal: this.host.fromTerminal,
      knownEra: record.saved.era,
      logins: record.logins,
      gate: this.gate,
      ask: (ask, signal) =>
        this.asks.ask(
          'params' in ask ? { ...ask, params: recorder.masker.json(ask.params) } : ask,
          AbortSignal.any([signal, connection.closed]),
        ),
      onLaunch: (pid) => ifCurrent(() => this.update('starting', pid)),
      onEnd: (ending, failure) => ifCurrent(() => failure && this.update('failed', undefined, ending.brief)),
      onNotification: (message) => ifCurrent(() => this.session?.notice(message)),
      onRenewed: () => ifCurrent(begin),
    });
    this.connection = connection;
    this.update('starting');
    return connection.open().then(
      ({ era }) =>
        ifCurrent(() => {
          if (record.saved.era !== era && record.saved.settings.protocol === 'auto') record.remember({ era });
          this.update('ready', this.pid);
          begin();
        }),
      (error: unknown) =>
        ifCurrent(() => {
          if (!(error instanceof Failure)) connection.report(new Failure('launch', reasonOf(error)));
          this.update('failed', undefined, this.ending ?? 'failed');
        }),
    );
  }

  private update(state: ServerState, pid?: number, ending?: string): void {
    this.state = state;
    this.pid = pid;
    this.ending = ending;
    this.host.changed();
  }
}
