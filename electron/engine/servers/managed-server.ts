/** A saved server while the app runs: its secrets, its process and the capture being recorded. */
import { isDeepStrictEqual } from 'node:util';
import type { OutgoingRequest, ServerEntry, ServerState } from '../../../shared/api.ts';
import { concealTarget, missingSecrets, revealTarget } from '../../../shared/secrets/conceal.ts';
import { type Masker, type Secrets, unmaskJson } from '../../../shared/secrets/masker.ts';
import type { ServerSettings, Target } from '../../../shared/servers/settings.ts';
import { expireLogin, type Login, type LoginStore, statusOfLogin } from '../auth/login.ts';
import type { CaptureFile } from '../capture/capture-file.ts';
import { type Offload, Recorder } from '../capture/recorder.ts';
import { maskerFor } from '../capture/target-masker.ts';
import { Connection } from '../client/connection.ts';
import { Failure, reasonOf } from '../failure.ts';
import { Drafts } from './drafts.ts';
import { LiveSession } from './live-session.ts';
import { OpenAsks } from './open-asks.ts';
import { type SavedServer, saveServer } from './store.ts';
import { type Keychain, seal, unseal } from './vault.ts';

export interface ServerHost {
  keychain?: Keychain;
  fromTerminal: boolean;
  offload: Offload;
  createCapture(server: SavedServer): CaptureFile;
  unrecorded(server: string, method: string, text: string): void;
  storageProblem(text: string): void;
  changed(): void;
}

interface Recording {
  recorder: Recorder;
  file: CaptureFile;
  since: number;
}

const UNRECORDED_LENGTH = 200_000;

export class ManagedServer {
  readonly drafts: Drafts;
  readonly asks = new OpenAsks(() => this.host.changed());
  private readonly subscribed = new Set<string>();
  /** Boxed, so that having looked and found none is remembered. */
  private login: { value?: Login } | undefined;
  private session: LiveSession | undefined;
  private state: ServerState = 'stopped';
  private pid: number | undefined;
  private ending: string | undefined;
  private unsealed: Secrets | undefined;
  private cachedMasker: Masker | undefined;
  private connection: Connection | undefined;
  private recording: Recording | undefined;
  /** Starts and stops happen one at a time, in the order they were asked for. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    public saved: SavedServer,
    private readonly host: ServerHost,
  ) {
    this.drafts = new Drafts(saved.id, (error) =>
      host.storageProblem(`Could not keep the drafts of ${this.saved.settings.name}: ${reasonOf(error)}`),
    );
  }

  get entry(): ServerEntry {
    const { id, settings, demo = false, era } = this.saved;
    const { state, pid, ending, recording } = this;
    return {
      id,
      settings,
      demo,
      state,
      pid,
      ending,
      capture: recording?.file.path,
      recordingSince: recording?.since,
      recordingProblem: recording?.file.problem,
      missingSecrets: missingSecrets({ target: settings.target, secrets: this.secrets }),
      remembersLegacy: era === 'legacy' && settings.protocol === 'auto' && settings.target.transport === 'stdio',
      asks: this.asks.all,
      subscriptions: Array.from(this.subscribed, (uri) => this.masker.text(uri)),
      login: statusOfLogin(this.logins.get()),
    };
  }

  get masker(): Masker {
    return (this.cachedMasker ??= maskerFor(this.revealed().target));
  }

  private get secrets(): Secrets {
    return (this.unsealed ??= unseal<Secrets>(this.host.keychain, this.saved.sealed) ?? {});
  }

  private readonly logins: LoginStore = {
    get: () => (this.login ??= { value: unseal<Login>(this.host.keychain, this.saved.sealedLogin) }).value,
    set: (value) => {
      this.login = { value };
      this.remember({ sealedLogin: value && seal(this.host.keychain, value) });
      this.host.changed();
    },
  };

  /** Placeholders in the settings stand for the secrets already known, or for those given here. */
  configure(settings: ServerSettings, given: Secrets = {}): void {
    const { keychain } = this.host;
    const { target, secrets } = concealTarget(
      revealTarget({ target: settings.target, secrets: { ...this.secrets, ...given } }),
    );
    // What was sealed stays while a placeholder needs it: the keychain may be back next time.
    const kept = missingSecrets({ target, secrets: {} }).length > 0 ? this.saved.sealed : undefined;
    const sealed = (Object.keys(secrets).length > 0 ? seal(keychain, secrets) : undefined) ?? kept;
    const isSameTarget = isDeepStrictEqual([target, secrets], [this.saved.settings.target, this.secrets]);
    // A token is for one server and one client.
    const signInOf = (one: Target): unknown => one.transport === 'http' && [one.url, one.oauth];
    const keepsLogin = isDeepStrictEqual(signInOf(target), signInOf(this.saved.settings.target));
    const saved = {
      ...this.saved,
      settings: { ...settings, target },
      sealed,
      sealedLogin: keepsLogin ? this.saved.sealedLogin : undefined,
    };
    saveServer(saved);
    this.saved = saved;
    this.unsealed = secrets;
    if (!isSameTarget) this.cachedMasker = undefined;
    if (!keepsLogin) this.login = {};
    this.host.changed();
  }

  get isRunning(): boolean {
    return this.state === 'starting' || this.state === 'ready';
  }

  start(): Promise<void> {
    return this.inTurn(async () => {
      const [missing] = this.entry.missingSecrets;
      if (missing) throw new Error(`${this.saved.settings.name} needs a value for ${missing} before it can start.`);
      await this.disconnect('Restarting.');
      // A new masker means new settings, which the header of the old capture does not describe.
      if (this.recording?.recorder.masker !== this.masker || this.recording.file.problem) await this.closeRecording();
      this.recording ??= this.record();
      this.connect(this.recording.recorder);
    });
  }

  stop(reason: string): Promise<void> {
    return this.inTurn(async () => {
      await this.disconnect(reason);
      await this.closeRecording();
      this.update('stopped');
    });
  }

  get live(): LiveSession {
    if (!this.session || this.state !== 'ready')
      throw new Error(`${this.saved.settings.name} is not connected. Start it first.`);
    return this.session;
  }

  /**
   * The window knows a server only as it was recorded, so a name or a choice may hold a placeholder.
   * What OAuth uses is never put back: a server could name it, and be sent it.
   */
  unmask(json: string): string {
    const { target } = this.revealed();
    return unmaskJson(
      json,
      target.transport === 'http' ? concealTarget({ ...target, oauth: {} }).secrets : this.masker.secrets,
    );
  }

  async send(request: OutgoingRequest): Promise<number> {
    const { live, recording, masker } = this;
    const { method } = request;
    const params = request.params && this.unmask(request.params);
    if (method.startsWith('notifications/')) return this.timed(() => live.connection.notify(method, params));
    return live.start({ ...request, params }, (text) => {
      if (recording?.file.problem)
        this.host.unrecorded(this.saved.id, method, masker.text(text()).slice(0, UNRECORDED_LENGTH));
    });
  }

  sendBytes(bytes: Buffer): number {
    const { connection } = this.live;
    return this.timed(() => connection.sendBytes(bytes));
  }

  async changeLogin(action: 'refresh' | 'expire' | 'forget'): Promise<void> {
    if (action === 'refresh') await this.live.connection.refreshToken();
    else if (action === 'expire') expireLogin(this.logins);
    else this.logins.set(undefined);
  }

  private timed(send: () => void): number {
    const t = this.recording!.recorder.now();
    send();
    return t;
  }

  private revealed(): ServerSettings {
    const { settings } = this.saved;
    return { ...settings, target: revealTarget({ target: settings.target, secrets: this.secrets }) };
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.queue.then(step);
    this.queue = done.catch(() => {});
    return done;
  }

  private record(): Recording {
    const file = this.host.createCapture(this.saved);
    return { file, recorder: new Recorder(this.masker, file, this.host.offload), since: Date.now() };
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

  private connect(recorder: Recorder): void {
    const ifCurrent = (step: () => void): void => void (this.connection === connection && step());
    const calls = new Map<string, AbortController>();
    const begin = (): void => void (this.session = new LiveSession(connection, this.subscribed, calls));
    const connection: Connection = new Connection({
      settings: this.revealed(),
      recorder,
      fromTerminal: this.host.fromTerminal,
      knownEra: this.saved.era,
      onLaunch: (pid) => ifCurrent(() => this.update('starting', pid)),
      onEnd: (ending, failure) => ifCurrent(() => failure && this.update('failed', undefined, ending.brief)),
      logins: this.logins,
      ask: (ask, signal) =>
        this.asks.ask(
          'params' in ask ? { ...ask, params: recorder.masker.json(ask.params) } : ask,
          AbortSignal.any([signal, connection.closed]),
        ),
      onNotification: (message) => ifCurrent(() => this.session?.notice(message)),
      onRenewed: () => ifCurrent(begin),
    });
    this.connection = connection;
    this.update('starting');
    connection.open().then(
      (agreement) =>
        ifCurrent(() => {
          if (this.saved.era !== agreement.era && this.saved.settings.protocol === 'auto')
            this.remember({ era: agreement.era });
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

  private remember(change: Partial<SavedServer>): void {
    this.saved = { ...this.saved, ...change };
    try {
      saveServer(this.saved);
    } catch (error) {
      this.host.storageProblem(`Could not save ${this.saved.settings.name}: ${reasonOf(error)}`);
    }
  }

  private update(state: ServerState, pid?: number, ending?: string): void {
    this.state = state;
    this.pid = pid;
    this.ending = ending;
    this.host.changed();
  }
}
