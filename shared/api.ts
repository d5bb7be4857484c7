/** The contract between the engine and the renderer. Electron's IPC and `--browser` both carry it. */
import type { AgentCommands } from './api/agent.ts';
import type { McpAppCommands } from './api/apps.ts';
import type { BreakpointCommands } from './api/breakpoints.ts';
import type { CallCommands } from './api/calls.ts';
import type { CheckCommands } from './api/check.ts';
import type { DocumentCommands } from './api/documents.ts';
import type { HostTapCommands } from './api/host-taps.ts';
import type { HostCommands } from './api/hosts.ts';
import type { LoadCommands } from './api/load.ts';
import type { MockCommands, MockEntry } from './api/mocks.ts';
import type { ProbeCommands } from './api/probe.ts';
import type { ReplayCommands } from './api/replay.ts';
import type { TapCommands, TapEntry } from './api/taps.ts';
import type { TransferCommands } from './api/transfer.ts';
import type { Work } from './api/work.ts';
import type { CaptureQueries } from './capture/view.ts';
import type { Ask, AskAnswer } from './protocol/asks.ts';
import type { Silence } from './rules/findings.ts';
import type { Verdict } from './schema/validate.ts';
import type { ServerSettings, Target } from './servers/settings.ts';
import type { CommandId, DesktopCommandId } from './shortcuts.ts';

export type ServerState = 'stopped' | 'starting' | 'ready' | 'stopping' | 'failed';

export interface ServerEntry {
  id: string;
  /** With placeholders where the secrets are. */
  settings: ServerSettings;
  demo: boolean;
  source?: ServerSource;
  /** The files and folders whose change restarts it. */
  watch?: string[];
  silenced?: Silence[];
  /** Whether the user has seen what would run, as it now is. */
  isApproved: boolean;
  /** Goes up when its history or its saved calls change. */
  callsRevision: number;
  state: ServerState;
  pid?: number;
  /** A word or two for the sidebar, such as `exit 1`. */
  ending?: string;
  /** The path of its latest capture. */
  capture?: string;
  /** When that capture started, while it is still being recorded. */
  recordingSince?: number;
  /** When it was last started or restarted. Earlier results come from earlier code. */
  startedAt?: number;
  /** Why recording is off while traffic flows. */
  recordingProblem?: string;
  /** Secrets to enter again before it can start. */
  missingSecrets: string[];
  /** It was found to speak the legacy era, so it starts without the probe. */
  remembersLegacy: boolean;
  asks: OpenAsk[];
  /** URIs of resources. */
  subscriptions: string[];
  login?: LoginStatus;
}

export type OpenAsk = Ask & { id: number };

export interface LoginStatus {
  issuer: string;
  clientId: string;
  clientSource: string;
  askedScope?: string;
  scopeSource: string;
  grantedScope?: string;
  expiresAt?: number;
  hasRefreshToken: boolean;
  /** The payload of a token that is a JWT, as JSON text. It is not verified. */
  claims?: string;
}

export interface OutgoingRequest {
  method: string;
  /** JSON text. */
  params?: string;
  /** `required` makes a task of a tool that can only run as one; `asked` makes one of any. Without it, a task is not followed. */
  task?: 'required' | 'asked';
}

export interface CaptureEntry {
  path: string;
  name: string;
  started: number;
  bytes: number;
  server?: string;
  /** Opened from outside the data folder, and so never deleted by Tapline. */
  external: boolean;
}

/** What was deleted in one go. */
export interface TrashEntry {
  id: string;
  label: string;
  at: number;
  bytes: number;
}

export const TRASH_DAYS = 7;

export type Selection = { kind: 'welcome' } | { kind: 'server'; id: string } | { kind: 'capture'; path: string };

export interface AppState {
  servers: ServerEntry[];
  taps: TapEntry[];
  mocks: MockEntry[];
  captures: CaptureEntry[];
  /** Newest first. */
  trash: TrashEntry[];
  /** Stored files that could not be read. They are left as they are. */
  storageProblems: string[];
  hasKeychain: boolean;
  canPickFiles: boolean;
  windows: boolean;
  defaultFolder: string;
  version: string;
}

export type Job = 'replay' | 'probe' | 'load' | 'agent' | 'breakpoints';

export type AppEvent =
  | { type: 'state'; state: AppState }
  | { type: 'capture'; path: string }
  /** A job has got further. Its status says how far. */
  | { type: 'progress'; job: Job }
  | { type: 'work'; work: Work[] }
  /** Files or a command were given to the app from outside. `takeRequest` has them. */
  | { type: 'request' }
  /** It was chosen in a native menu. */
  | { type: 'command'; id: CommandId }
  | { type: 'problem'; text: string }
  /** A reply that came while recording was off, and so is in no capture. */
  | { type: 'unrecorded'; server: string; method: string; text: string };

/** Where an imported server came from. */
export interface ServerSource {
  host: string;
  name: string;
  file?: string;
}

export interface AppCommands {
  state(): AppState;
  takeRequest(): { select?: Selection; error?: string };
  /** Null if none was chosen. */
  pickFile(kind: 'capture' | 'any'): string | null;
  openLink(url: string): void;
  /** Returns its full path. */
  openCapture(path: string): string;
  /** Into the trash. A file from elsewhere only leaves the list. Null if nothing went there. */
  deleteCaptures(paths: string[]): TrashEntry | null;
  /** For good, which works on a full disk too. Returns the bytes freed. */
  eraseCaptures(paths: string[]): number;
  /** Returns what came back. */
  restore(id: string): Selection;
  emptyTrash(ids: string[]): void;
  /** It shows again if it happens again. */
  dismissStorageProblem(text: string): void;
  /** Puts `tapline` on PATH, and says where. */
  installCommand(): string;
  /** The JSON Schema of each method's params. */
  protocolSchemas(): Record<string, string>;
  validate(schema: string, json: string): Verdict;
}

export interface ServerCommands {
  /** Reads a URL, or splits a command line relative to a folder. Runs nothing. */
  parseCommand(line: string, folder: string): Target;
  /** Adds a server, or finds the one with the same target. Returns its id. */
  addServer(settings: ServerSettings): string;
  addDemoServer(): string;
  updateServer(id: string, settings: ServerSettings): void;
  approveServer(id: string): void;
  provideSecrets(id: string, secrets: Record<string, string>): void;
  removeServer(id: string): TrashEntry;
  /** Starts the server, or restarts it within the same capture. */
  startServer(id: string): void;
  stopServer(id: string): void;
  suggestWatch(id: string): string[];
  setWatch(id: string, paths: string[] | null): void;
}

export interface SessionCommands {
  /** Returns once it is sent, with the time in the capture. Its outcome is there too. A notification's method sends one. */
  send(id: string, request: OutgoingRequest): number;
  sendBytes(id: string, base64: string): number;
  cancelRequest(id: string, requestId: string): void;
  complete(id: string, params: string): string[];
  setSubscribed(id: string, uri: string, isOn: boolean): void;
  answerAsk(id: string, ask: number, answer: AskAnswer): void;
  changeLogin(id: string, action: 'refresh' | 'expire' | 'forget'): void;
}

export type Commands = AppCommands &
  ServerCommands &
  SessionCommands &
  CallCommands &
  HostCommands &
  CheckCommands &
  TapCommands &
  HostTapCommands &
  MockCommands &
  TransferCommands &
  DocumentCommands &
  McpAppCommands &
  AgentCommands &
  LoadCommands &
  ProbeCommands &
  BreakpointCommands &
  ReplayCommands;

/** The same queries, each taking the capture's path first. */
export type Queries = {
  [Name in keyof CaptureQueries]: (
    path: string,
    ...args: Parameters<CaptureQueries[Name]>
  ) => ReturnType<CaptureQueries[Name]>;
};

export type Async<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Result>
    : never;
};

export type Api = Async<Commands & Queries>;

/** Errors travel as values, because IPC rewrites the message of a thrown one. */
export type Answer = { value?: unknown } | { error: string };

export interface Bridge {
  invoke(method: string, args: unknown[]): Promise<Answer>;
  subscribe(listener: (event: AppEvent) => void): void;
  /** Of a dropped `File`; empty if it is not on disk. A browser does not tell. */
  pathOf?(file: object): string;
  desktop?: {
    run(id: DesktopCommandId): void;
    /** The menus disable the other commands. */
    enable(ids: CommandId[]): void;
  };
}
