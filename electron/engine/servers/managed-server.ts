/** A saved server while the app runs: its secrets, its process and the capture being recorded. */
import type { ServerEntry, ServerState } from '../../../shared/api.ts';
import { concealTarget, missingSecrets, revealTarget } from '../../../shared/secrets/conceal.ts';
import { type Masker, type Secrets, unmaskJson } from '../../../shared/secrets/masker.ts';
import type { ServerSettings } from '../../../shared/servers/settings.ts';
import type { CaptureFile } from '../capture/capture-file.ts';
import { type Offload, Recorder } from '../capture/recorder.ts';
import { maskerFor } from '../capture/target-masker.ts';
import { CatalogRefresher } from '../client/catalog-refresher.ts';
import { Connection } from '../client/connection.ts';
import { declaredLists } from '../client/lists.ts';
import { Failure, reasonOf } from '../failure.ts';
import { Drafts } from './drafts.ts';
import { type SavedServer, saveServer } from './store.ts';

/** Encrypts with a key that the system keeps. */
export interface Keychain {
  isAvailable(): boolean;
  seal(text: string): string;
  unseal(sealed: string): string;
}

export interface ServerHost {
  keychain?: Keychain;
  fromTerminal: boolean;
  offload: Offload;
  createCapture(server: SavedServer): CaptureFile;
  unrecorded(server: string, tool: string, text: string): void;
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
      remembersLegacy: era === 'legacy' && settings.protocol === 'auto',
    };
  }

  get masker(): Masker {
    return (this.cachedMasker ??= maskerFor(this.revealed().target));
  }

  private get secrets(): Secrets {
    const { sealed } = this.saved;
    try {
      this.unsealed ??=
        sealed && this.host.keychain?.isAvailable() ? (JSON.parse(this.host.keychain.unseal(sealed)) as Secrets) : {};
    } catch {
      // The keychain refused, or holds another key. The secrets are asked for again.
      this.unsealed = {};
    }
    return this.unsealed;
  }

  /** Placeholders in the settings stand for the secrets already known, or for those given here. */
  configure(settings: ServerSettings, given: Secrets = {}): void {
    const { keychain } = this.host;
    const { target, secrets } = concealTarget(
      revealTarget({ target: settings.target, secrets: { ...this.secrets, ...given } }),
    );
    const canSeal = Object.keys(secrets).length > 0 && keychain?.isAvailable();
    // What was sealed stays while a placeholder needs it: the keychain may be back next time.
    const kept = missingSecrets({ target, secrets: {} }).length > 0 ? this.saved.sealed : undefined;
    const saved = {
      ...this.saved,
      settings: { ...settings, target },
      sealed: canSeal ? keychain!.seal(JSON.stringify(secrets)) : kept,
    };
    saveServer(saved);
    this.saved = saved;
    this.unsealed = secrets;
    this.cachedMasker = undefined;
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

  callTool(tool: string, argumentsJson: string): void {
    const { connection, recording, masker } = this;
    if (!connection || this.state !== 'ready')
      throw new Error(`${this.saved.settings.name} is not connected. Start it first.`);
    // The window knows the catalog only as it was recorded, so a name or a choice may hold a placeholder.
    const name = JSON.parse(unmaskJson(JSON.stringify(tool), masker.secrets)) as string;
    const tell = (text: () => string): void => {
      if (recording?.file.problem)
        this.host.unrecorded(this.saved.id, tool, masker.text(text()).slice(0, UNRECORDED_LENGTH));
    };
    connection.callTool(name, unmaskJson(argumentsJson, masker.secrets)).then(
      (reply) => tell(() => reply.span().raw),
      (failure: Error) => tell(() => failure.message),
    );
  }

  cancel(requestId: string): void {
    this.connection?.cancel(requestId);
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
    this.connection = undefined;
    if (this.isRunning) this.update('stopping');
    await connection?.close(reason);
  }

  private connect(recorder: Recorder): void {
    const ifCurrent = (step: () => void): void => void (this.connection === connection && step());
    let catalog: CatalogRefresher | undefined;
    const connection: Connection = new Connection({
      settings: this.revealed(),
      recorder,
      fromTerminal: this.host.fromTerminal,
      knownEra: this.saved.era,
      onLaunch: (pid) => ifCurrent(() => this.update('starting', pid)),
      onEnd: (ending, failure) => ifCurrent(() => failure && this.update('failed', undefined, ending.brief)),
      onNotification: ({ method }) => catalog?.notice(method),
    });
    this.connection = connection;
    this.update('starting');
    connection.open().then(
      (agreement) =>
        ifCurrent(() => {
          this.rememberEra(agreement.era);
          this.update('ready', this.pid);
          catalog = new CatalogRefresher(connection, declaredLists(agreement));
        }),
      (error: unknown) =>
        ifCurrent(() => {
          if (!(error instanceof Failure)) connection.report(new Failure('launch', reasonOf(error)));
          this.update('failed', undefined, this.ending ?? 'failed');
        }),
    );
  }

  private rememberEra(era: SavedServer['era']): void {
    if (this.saved.era === era || this.saved.settings.protocol !== 'auto') return;
    this.saved = { ...this.saved, era };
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
