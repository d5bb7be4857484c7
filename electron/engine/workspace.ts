/** Everything that the window can do, behind either adapter. */
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { AppEvent, AppState, Commands, OutgoingRequest, Selection } from '../../shared/api.ts';
import type { CaptureQueries } from '../../shared/capture/view.ts';
import { messageOf } from '../../shared/format.ts';
import { checkedLink } from '../../shared/links.ts';
import type { AskAnswer } from '../../shared/protocol/asks.ts';
import { concealTarget } from '../../shared/secrets/conceal.ts';
import { splitCommandLine } from '../../shared/servers/command-line.ts';
import {
  DEFAULT_TIMEOUT_SECONDS,
  httpTarget,
  looksLikeUrl,
  type ServerSettings,
  type Target,
} from '../../shared/servers/settings.ts';
import type { OpenRequest } from './arguments.ts';
import { Background } from './background.ts';
import { CaptureFile } from './capture/capture-file.ts';
import { readHeader } from './capture/header.ts';
import { CaptureLibrary, newCapturePath } from './capture/library.ts';
import { demoTarget } from './servers/demo-target.ts';
import { ManagedServer, type ServerHost } from './servers/managed-server.ts';
import { deleteServer, loadServers, newServerId, type SavedServer } from './servers/store.ts';
import type { Keychain } from './servers/vault.ts';

export interface WorkspaceOptions {
  keychain?: Keychain;
  pickCapture?(): Promise<string | undefined>;
  /** Absent in a browser, whose page opens its own links. */
  openLink?(url: string): Promise<void>;
  fromTerminal: boolean;
  /** Where a typed command runs, unless it says otherwise. */
  defaultFolder: string;
}

type MaybeAsync<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Result | Promise<Result>
    : never;
};

export class Workspace implements MaybeAsync<Commands> {
  private readonly listeners = new Set<(event: AppEvent) => void>();
  private readonly background = new Background({ changed: (file) => this.emit({ type: 'capture', path: file }) });
  private readonly library = new CaptureLibrary();
  private readonly servers = new Map<string, ManagedServer>();
  private readonly storageProblems: Set<string>;
  private readonly host: ServerHost;
  private request: Promise<{ select?: Selection; error?: string }> | undefined;
  private isStateDue = false;

  constructor(private readonly options: WorkspaceOptions) {
    this.host = {
      keychain: options.keychain,
      fromTerminal: options.fromTerminal,
      offload: (line, secrets) => this.background.worker.digest(line, secrets),
      createCapture: (server) => this.createCapture(server),
      unrecorded: (server, method, text) => this.emit({ type: 'unrecorded', server, method, text }),
      storageProblem: (text) => this.storageProblems.add(text) && this.changed(),
      changed: () => this.changed(),
    };
    const { servers, problems } = loadServers();
    this.storageProblems = new Set(problems);
    for (const saved of servers) {
      if (saved.demo) saved.settings.target = demoTarget();
      this.servers.set(saved.id, new ManagedServer(saved, this.host));
    }
  }

  subscribe(listener: (event: AppEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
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

  async shutdown(): Promise<void> {
    for (const server of this.servers.values()) server.drafts.save();
    await Promise.all(Array.from(this.servers.values(), (server) => server.stop('Tapline is quitting.')));
  }

  query(file: string, name: keyof CaptureQueries, args: unknown[]): Promise<unknown> {
    if (!this.library.has(file))
      throw new Error('That capture is not open, or its file was deleted. Restarting its server begins a new one.');
    return this.background.worker.query(file, name, args);
  }

  state(): AppState {
    const { keychain, pickCapture, defaultFolder } = this.options;
    for (const { entry } of this.servers.values()) if (entry.capture) this.library.update(entry.capture);
    const captures = this.library.all;
    const latest = (id: string): string | undefined => captures.find((capture) => capture.server === id)?.path;
    return {
      servers: Array.from(this.servers.values(), ({ entry }) => ({
        ...entry,
        capture: entry.capture ?? latest(entry.id),
      })),
      captures,
      storageProblems: [...this.storageProblems],
      hasKeychain: keychain?.isAvailable() ?? false,
      canPickFiles: pickCapture !== undefined,
      windows: process.platform === 'win32',
      defaultFolder,
    };
  }

  async takeRequest(): Promise<{ select?: Selection; error?: string }> {
    const { request } = this;
    this.request = undefined;
    // The window is up, so there is time to start the worker before its first question.
    void this.background.worker;
    return (await request) ?? {};
  }

  parseCommand(line: string, folder: string): Target {
    if (looksLikeUrl(line)) return httpTarget(line);
    const { cwd = '', ...split } = splitCommandLine(line, {
      windows: process.platform === 'win32',
      home: os.homedir(),
      variables: process.env,
    });
    return { transport: 'stdio', ...split, cwd: path.resolve(this.fullPath(folder), cwd), inheritEnv: false };
  }

  addServer(typed: ServerSettings): string {
    const settings = this.withFullPaths(typed);
    const { target } = concealTarget(settings.target);
    const same = [...this.servers.values()].find(({ saved }) => isDeepStrictEqual(saved.settings.target, target));
    if (!same) return this.add({ id: newServerId(), settings: { ...settings, name: this.freeName(settings.name) } });
    same.configure({
      ...same.saved.settings,
      ...settings,
      name: same.saved.settings.name,
      client: { ...same.saved.settings.client, ...settings.client },
    });
    return same.saved.id;
  }

  addDemoServer(): string {
    const settings: ServerSettings = {
      name: this.freeName('demo'),
      target: demoTarget(),
      protocol: 'auto',
      timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
    };
    return (
      [...this.servers.values()].find(({ saved }) => saved.demo)?.saved.id ??
      this.add({ id: newServerId(), settings, demo: true })
    );
  }

  async updateServer(id: string, typed: ServerSettings): Promise<void> {
    const settings = this.withFullPaths(typed);
    const server = this.server(id);
    if (this.freeName(settings.name, id) !== settings.name)
      throw new Error(`Another server is already named ${settings.name}.`);
    const before = server.saved;
    // A name, the roots and the log level can change under a running server.
    const fixedPart = ({ client, ...rest }: ServerSettings): unknown => [
      { ...rest, name: '' },
      client?.name,
      client?.version,
      client?.features,
    ];
    const needsRestart = !isDeepStrictEqual(fixedPart(before.settings), fixedPart(settings));
    server.saved = {
      ...before,
      era: undefined,
      demo: before.demo && isDeepStrictEqual(before.settings.target, settings.target),
    };
    server.configure(settings);
    if (server.isRunning && needsRestart) await server.start();
    else if (server.entry.state === 'ready') await server.live.connection.changeClient(settings.client);
  }

  provideSecrets(id: string, secrets: Record<string, string>): void {
    const server = this.server(id);
    server.configure(server.saved.settings, secrets);
  }

  async removeServer(id: string): Promise<void> {
    const server = this.server(id);
    await this.stopServer(id);
    deleteServer(id);
    server.drafts.delete();
    this.servers.delete(id);
    this.changed();
  }

  startServer(id: string): Promise<void> {
    return this.server(id).start();
  }

  async stopServer(id: string): Promise<void> {
    const { capture } = this.server(id).entry;
    await this.server(id).stop('Stopped by the user.');
    if (capture) this.library.update(capture);
    this.changed();
  }

  send(id: string, request: OutgoingRequest): Promise<number> {
    return this.server(id).send(request);
  }

  sendBytes(id: string, base64: string): number {
    return this.server(id).sendBytes(Buffer.from(base64, 'base64'));
  }

  async complete(id: string, params: string): Promise<string[]> {
    const server = this.server(id);
    return server.masker.value(await server.live.complete(server.unmask(params)));
  }

  async setSubscribed(id: string, uri: string, isOn: boolean): Promise<void> {
    const server = this.server(id);
    await server.live.subscriptions.set(JSON.parse(server.unmask(JSON.stringify(uri))) as string, isOn);
    this.changed();
  }

  answerAsk(id: string, ask: number, answer: AskAnswer): void {
    const server = this.server(id);
    server.asks.answer(ask, 'result' in answer ? { result: server.unmask(answer.result) } : answer);
  }

  changeLogin(id: string, action: 'refresh' | 'expire' | 'forget'): Promise<void> {
    return this.server(id).changeLogin(action);
  }

  protocolSchemas(): Promise<Record<string, string>> {
    return this.background.worker.protocolSchemas();
  }

  async openLink(url: string): Promise<void> {
    await this.options.openLink?.(checkedLink(url));
  }

  cancelRequest(id: string, requestId: string): void {
    this.server(id).live.cancel(requestId);
  }

  loadDrafts(id: string): Record<string, string> {
    return this.server(id).drafts.all();
  }

  saveDraft(id: string, tool: string, draft: string): void {
    const server = this.server(id);
    server.drafts.set(tool, draft, server.masker);
  }

  async openCapture(given: string | null): Promise<string | null> {
    const chosen = given ?? (await this.options.pickCapture?.());
    if (!chosen) return null;
    const file = this.fullPath(chosen);
    readHeader(file);
    this.library.update(file);
    void this.background.worker.refresh(file);
    this.changed();
    return file;
  }

  async deleteCaptures(files: string[]): Promise<void> {
    const recording = new Set(Array.from(this.servers.values(), ({ entry }) => entry.capture));
    for (const file of files.filter((one) => !recording.has(one))) {
      // Windows does not delete a file that is open.
      await this.background.worker.close(file);
      this.library.remove(file);
    }
    this.changed();
  }

  private async fulfil(request: OpenRequest | undefined): Promise<Selection | undefined> {
    if (!request) return undefined;
    if ('file' in request) return { kind: 'capture', path: (await this.openCapture(request.file))! };
    const id = 'serverId' in request ? request.serverId : this.addServer(request.settings);
    if (this.server(id).entry.missingSecrets.length === 0) await this.startServer(id);
    return { kind: 'server', id };
  }

  /** A saved server must mean the same files from whatever folder Tapline starts in. */
  private withFullPaths(settings: ServerSettings): ServerSettings {
    const { target, client } = settings;
    const full = (typed: string | undefined): string | undefined =>
      typed && (/^\w{2,}:\/\//.test(typed) ? typed : this.fullPath(typed));
    const tls = target.transport === 'http' && {
      ca: full(target.tls.ca),
      cert: full(target.tls.cert),
      key: full(target.tls.key),
    };
    const files = tls && { tls, oauth: { ...target.oauth, privateKeyFile: full(target.oauth.privateKeyFile) } };
    // The copy drops what is undefined, so that settings compare equal to their saved form.
    return JSON.parse(
      JSON.stringify({
        ...settings,
        target: { ...target, ...files },
        client: { ...client, roots: client?.roots?.map(full) },
      }),
    ) as ServerSettings;
  }

  private fullPath(typed: string): string {
    return path.resolve(this.options.defaultFolder, typed.replace(/^~(?=$|[\\/])/, os.homedir()));
  }

  private server(id: string): ManagedServer {
    const server = this.servers.get(id);
    if (!server) throw new Error('That server is no longer saved.');
    return server;
  }

  private add(saved: SavedServer): string {
    const server = new ManagedServer(saved, this.host);
    server.configure(saved.settings);
    this.servers.set(saved.id, server);
    return saved.id;
  }

  private freeName(wanted: string, ownId?: string): string {
    const taken = new Set(
      [...this.servers.values()].filter(({ saved }) => saved.id !== ownId).map(({ saved }) => saved.settings.name),
    );
    let name = wanted;
    for (let n = 2; taken.has(name); n++) name = `${wanted}-${n}`;
    return name;
  }

  private createCapture({ id, settings: { name, target } }: SavedServer): CaptureFile {
    const file = newCapturePath(name);
    const listener = {
      grew: (): void => void this.background.worker.refresh(file),
      stopped: (): void => this.changed(),
    };
    const capture = new CaptureFile(file, { name, server: id, target }, listener);
    for (const earlier of this.library.all.filter(({ server }) => server === id).slice(0, 1))
      this.library.update(earlier.path);
    this.library.update(file);
    return capture;
  }

  /** Changes made together reach the window as one state. */
  private changed(): void {
    if (this.isStateDue) return;
    this.isStateDue = true;
    queueMicrotask(() => {
      this.isStateDue = false;
      this.emit({ type: 'state', state: this.state() });
    });
  }

  private emit(event: AppEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
