/** The contract between the engine and the renderer. Electron's IPC and `--browser` both carry it. */
import type { CaptureQueries } from './capture/view.ts';
import type { Ask, AskAnswer } from './protocol/asks.ts';
import type { ServerSettings, Target } from './servers/settings.ts';

export type ServerState = 'stopped' | 'starting' | 'ready' | 'stopping' | 'failed';

export interface ServerEntry {
  id: string;
  /** With placeholders where the secrets are. */
  settings: ServerSettings;
  demo: boolean;
  state: ServerState;
  pid?: number;
  /** A word or two for the sidebar, such as `exit 1`. */
  ending?: string;
  /** The path of its latest capture. */
  capture?: string;
  /** When that capture started, while it is still being recorded. */
  recordingSince?: number;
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

export type Selection = { kind: 'welcome' } | { kind: 'server'; id: string } | { kind: 'capture'; path: string };

export interface AppState {
  servers: ServerEntry[];
  captures: CaptureEntry[];
  /** Stored files that could not be read. They are left as they are. */
  storageProblems: string[];
  hasKeychain: boolean;
  canPickFiles: boolean;
  windows: boolean;
  defaultFolder: string;
}

export type AppEvent =
  | { type: 'state'; state: AppState }
  | { type: 'capture'; path: string }
  /** Files or a command were given to the app from outside. `takeRequest` has them. */
  | { type: 'request' }
  | { type: 'problem'; text: string }
  /** A reply that came while recording was off, and so is in no capture. */
  | { type: 'unrecorded'; server: string; method: string; text: string };

export interface Commands {
  state(): AppState;
  takeRequest(): { select?: Selection; error?: string };
  /** Reads a URL, or splits a command line relative to a folder. Runs nothing. */
  parseCommand(line: string, folder: string): Target;
  /** Adds a server, or finds the one with the same target. Returns its id. */
  addServer(settings: ServerSettings): string;
  addDemoServer(): string;
  updateServer(id: string, settings: ServerSettings): void;
  provideSecrets(id: string, secrets: Record<string, string>): void;
  removeServer(id: string): void;
  /** Starts the server, or restarts it within the same capture. */
  startServer(id: string): void;
  stopServer(id: string): void;
  /** Returns once it is sent, with the time in the capture. Its outcome is there too. A notification's method sends one. */
  send(id: string, request: OutgoingRequest): number;
  sendBytes(id: string, base64: string): number;
  complete(id: string, params: string): string[];
  setSubscribed(id: string, uri: string, isOn: boolean): void;
  answerAsk(id: string, ask: number, answer: AskAnswer): void;
  changeLogin(id: string, action: 'refresh' | 'expire' | 'forget'): void;
  /** The JSON Schema of each method's params. */
  protocolSchemas(): Record<string, string>;
  openLink(url: string): void;
  cancelRequest(id: string, requestId: string): void;
  loadDrafts(id: string): Record<string, string>;
  saveDraft(id: string, tool: string, draft: string): void;
  /** With no path, asks for a file. Returns its full path, or null if none was chosen. */
  openCapture(path: string | null): string | null;
  deleteCaptures(paths: string[]): void;
}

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
}
