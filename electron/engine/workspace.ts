/** The servers and captures that a window works on, behind either adapter. What it can do with them is in commands/. */
import type { AppEvent, AppState, Job, Selection } from '../../shared/api.ts';
import type { CaptureQueries } from '../../shared/capture/view.ts';
import { messageOf } from '../../shared/format.ts';
import type { Silence } from '../../shared/rules/findings.ts';
import type { OpenRequest } from './arguments.ts';
import { Background } from './background.ts';
import { isBeingRecorded } from './capture/being-recorded.ts';
import { CaptureFile } from './capture/capture-file.ts';
import { watchCaptures } from './capture/folder-watch.ts';
import { CaptureLibrary, newCapturePath } from './capture/library.ts';
import { RunningMocks } from './mock/running-mocks.ts';
import type { WindowReplay } from './replay/window-replay.ts';
import type { ManagedServer } from './servers/managed-server.ts';
import { ServerList } from './servers/server-list.ts';
import type { SavedServer } from './servers/store.ts';
import type { Keychain } from './servers/vault.ts';
import { LiveTaps } from './tap/live-taps.ts';
import { needsImport } from './transfer/needs-import.ts';
import { Deletions } from './trash/deletions.ts';
import { resolveTyped } from './typed-paths.ts';
import { VERSION } from './version.ts';

export interface WorkspaceOptions {
  keychain?: Keychain;
  /** These three are absent in a browser, where a path is typed and the page opens its own links. */
  pickFile?(kind: 'capture' | 'any'): Promise<string | undefined>;
  pickSavePath?(suggested: string): Promise<string | undefined>;
  openLink?(url: string): Promise<void>;
  fromTerminal: boolean;
  /** Where a typed command runs, unless it says otherwise. */
  defaultFolder: string;
}

const SOON_MS = 50;
const PROGRESS_PAUSE_MS = 30;

export class Workspace {
  readonly background = new Background({
    changed: (file) => this.emit({ type: 'capture', path: file }),
    working: (work) => this.emit({ type: 'work', work }),
  });
  readonly library = new CaptureLibrary();
  readonly servers: ServerList;
  readonly deletions: Deletions;
  readonly taps = new LiveTaps({
    library: this.library,
    grew: (file) => void this.background.worker.refresh(file),
    changed: () => this.changed(),
    gateChanged: () => this.progressed('breakpoints'),
  });
  readonly mocks = new RunningMocks(() => this.changed());
  /** By the path of the capture that is replayed. */
  readonly replays = new Map<string, WindowReplay>();
  /** What must end before the servers do, when the app quits. */
  readonly beforeQuit = new Set<() => unknown>();
  private readonly dueJobs = new Set<Job>();
  private readonly listeners = new Set<(event: AppEvent) => void>();
  private readonly storageProblems = new Set<string>();
  private request: Promise<{ select?: Selection; error?: string }> | undefined;
  private isStateDue = false;
  private isStateDueSoon = false;

  constructor(readonly options: WorkspaceOptions) {
    this.servers = new ServerList({
      keychain: options.keychain,
      fromTerminal: options.fromTerminal,
      offload: (line, secrets) => this.background.digest(line, secrets),
      createCapture: (server) => this.createCapture(server),
      changedSoon: () => this.changedSoon(),
      gateChanged: () => this.progressed('breakpoints'),
      hasCapture: (file) => this.library.has(file),
      unrecorded: (server, method, text) => this.emit({ type: 'unrecorded', server, method, text }),
      storageProblem: (text) => this.storageProblems.add(text) && this.changed(),
      changed: () => this.changed(),
    });
    this.deletions = new Deletions({
      library: this.library,
      servers: this.servers,
      isRecording: (file) => this.isRecording(file) || isBeingRecorded(file),
      release: (file) => this.background.worker.close(file),
      changed: () => this.changed(),
    });
    this.beforeQuit.add(watchCaptures('changes', (file) => this.noticeGrowth(file)));
  }

  subscribe(listener: (event: AppEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(event: AppEvent): void {
    for (const listener of this.listeners) listener(event);
  }

  /** Acts on what was named on the command line, which counts as approval. */
  open(getRequest: () => Promise<OpenRequest | undefined>): void {
    this.request = getRequest()
      .then((request) => this.fulfil(request))
      .then(
        (select) => ({ select }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
    this.emit({ type: 'request' });
  }

  async takeRequest(): Promise<{ select?: Selection; error?: string }> {
    const { request } = this;
    this.request = undefined;
    // The window is up, so there is time to start the worker before its first question.
    void this.background.worker;
    return (await request) ?? {};
  }

  async shutdown(): Promise<void> {
    const save = (): Promise<unknown> =>
      Promise.all(this.servers.all.flatMap(({ drafts, log }) => [drafts.save(), log.history.save()]));
    // Before the stop too, in case the app is killed while it waits.
    await save();
    await Promise.allSettled(Array.from(this.beforeQuit, async (end) => end()));
    await Promise.all([
      ...this.servers.all.map((server) => server.stop('Tapline is quitting.')),
      ...Array.from(this.replays.values(), (replay) => replay.stop()),
      this.taps.close(),
      this.mocks.close(),
    ]);
    await save();
  }

  /** Only a capture that is listed can be read. */
  checkedCapture(file: string): string {
    if (this.library.has(file)) return file;
    throw new Error('That capture is not open, or its file was deleted. Restarting its server begins a new one.');
  }

  query(file: string, name: keyof CaptureQueries, args: unknown[]): Promise<unknown> {
    return this.background.worker.query(this.checkedCapture(file), name, args, this.silencedIn(file));
  }

  /** The saved server that a capture is of. */
  ownerOf(file: string): ManagedServer | undefined {
    const id = this.library.get(file)?.server;
    return this.servers.all.find(({ record }) => record.saved.id === id);
  }

  silencedIn(file: string): Silence[] {
    return this.ownerOf(file)?.record.saved.silenced ?? [];
  }

  state(): AppState {
    const { keychain, pickFile, defaultFolder } = this.options;
    const entries = this.servers.all.map(({ entry }) => entry);
    for (const { capture } of entries) if (capture) this.library.update(capture);
    const captures = this.library.all;
    for (const entry of entries) entry.capture ??= captures.find(({ server }) => server === entry.id)?.path;
    return {
      servers: entries,
      taps: this.taps.entries,
      mocks: this.mocks.entries,
      captures,
      trash: this.deletions.entries,
      storageProblems: [...this.storageProblems],
      hasKeychain: keychain?.isAvailable() ?? false,
      canPickFiles: pickFile !== undefined,
      windows: process.platform === 'win32',
      defaultFolder,
      version: VERSION,
    };
  }

  dismissStorageProblem(text: string): void {
    if (this.storageProblems.delete(text)) this.changed();
  }

  /** Another tool's file is imported, and the path of its capture is given. */
  async openCapture(typed: string): Promise<string> {
    const source = this.fullPath(typed);
    const file = needsImport(source) ? await this.background.worker.importFile(source) : source;
    this.library.update(file);
    void this.background.worker.refresh(file);
    this.changed();
    return file;
  }

  async renameCapture(file: string, name: string): Promise<void> {
    this.library.rename(this.checkedCapture(file), name);
    this.changed();
    await this.background.worker.appendName(file, name);
  }

  fullPath(typed: string): string {
    return resolveTyped(this.options.defaultFolder, typed);
  }

  /** Changes made together reach the window as one state. */
  changed(): void {
    if (this.isStateDue) return;
    this.isStateDue = true;
    queueMicrotask(() => {
      this.isStateDue = false;
      this.emit({ type: 'state', state: this.state() });
    });
  }

  /** However often it is called, the window hears of it a few dozen times a second. */
  progressed(job: Job): void {
    if (this.dueJobs.has(job)) return;
    this.dueJobs.add(job);
    setTimeout(() => {
      this.dueJobs.delete(job);
      this.emit({ type: 'progress', job });
    }, PROGRESS_PAUSE_MS);
  }

  private isRecording(file: string): boolean {
    return [...this.servers.all.map(({ entry }) => entry), ...this.taps.entries].some(
      ({ capture }) => capture === file,
    );
  }

  /** The window's own servers and the taps tell of their records sooner. */
  private noticeGrowth(file: string): void {
    if (this.isRecording(file)) return;
    this.library.update(file);
    void this.background.worker.refresh(file);
    this.changed();
  }

  private changedSoon(): void {
    if (this.isStateDueSoon) return;
    this.isStateDueSoon = true;
    setTimeout(() => {
      this.isStateDueSoon = false;
      this.changed();
    }, SOON_MS);
  }

  private async fulfil(request: OpenRequest | undefined): Promise<Selection | undefined> {
    if (!request) return undefined;
    if ('file' in request) return { kind: 'capture', path: await this.openCapture(request.file) };
    const server =
      'serverId' in request ? this.servers.get(request.serverId) : this.servers.put(request.settings, request.secrets);
    server.record.approve();
    if (server.record.missingSecrets.length === 0) await server.start();
    return { kind: 'server', id: server.record.saved.id };
  }

  private createCapture({ id, settings: { name, target } }: SavedServer): CaptureFile {
    const file = newCapturePath(name);
    const listener = {
      grew: (): void => void this.background.worker.refresh(file),
      stopped: (): void => this.changed(),
    };
    const capture = new CaptureFile(file, { name, server: id, target }, listener);
    const earlier = this.library.all.find(({ server }) => server === id);
    if (earlier) this.library.update(earlier.path);
    this.library.update(file);
    return capture;
  }
}
