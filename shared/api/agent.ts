import type { Usage } from '../agent/conversation.ts';
import type { ModelSettings } from '../agent/settings.ts';
import type { SampledReply } from '../protocol/asks.ts';
import type { Verdict } from '../schema/validate.ts';
import type { RunPlace } from './calls.ts';

/** A key goes to the engine, and never comes back. */
export interface ModelState {
  settings?: ModelSettings;
  /** The origins that have a key. */
  keyed: string[];
  /** Why the settings file cannot be used. */
  problem?: string;
}

export interface AgentTool {
  server: string;
  tool: string;
  /** What the model knows it as. */
  name: string;
  isReadOnly: boolean;
}

export interface ToolChoice {
  servers: string[];
  unticked: Pick<AgentTool, 'server' | 'tool'>[];
}

/** A refusal of the API that is waited out. */
export interface Wait {
  reason: string;
  until: number;
}

export interface TurnEntry {
  kind: 'turn';
  number: number;
  model: string;
  state: 'streaming' | 'done' | 'stopped' | 'failed';
  text: string;
  thinking: string;
  /** The tool whose arguments are being written. */
  picking?: string;
  waits: Wait[];
  usage?: Usage;
  stopReason?: string;
  problem?: string;
}

export interface CallEntry {
  kind: 'call';
  /** As the model wrote them. */
  name: string;
  json: string;
  tool?: AgentTool;
  verdict?: Verdict;
  state:
    | 'running'
    | 'needs approval'
    | 'ok'
    | 'tool error'
    | 'error'
    | 'no reply'
    | 'not sent'
    | 'denied'
    | 'cancelled';
  place?: RunPlace;
  /** The start of the server's reply. */
  reply?: string;
  /** What the model was told, and how that differs from the reply. */
  given?: string;
  omissions?: string[];
}

export type AgentEntry = TurnEntry | CallEntry | { kind: 'prompt' | 'notice'; text: string };

export interface AgentRunState {
  /** Changes with each new conversation. */
  conversation: string;
  revision: number;
  /** The entries that changed after the revision that was asked about. */
  changed: [index: number, entry: AgentEntry][];
  isRunning: boolean;
  /** The model has not answered the last thing that it was told. */
  canContinue: boolean;
}

/** Each server's Agent tab has a conversation of its own, which `owner` names. */
export interface AgentCommands {
  modelState(): ModelState;
  /** A null key keeps the one that this origin has, and an empty one forgets it. */
  saveModel(settings: ModelSettings, key: string | null): void;
  listModels(endpoint: Pick<ModelSettings, 'api' | 'baseUrl'>, key: string | null): string[];
  agentTools(servers: string[]): AgentTool[];
  agentRun(owner: string, revision: number): AgentRunState;
  /** An empty prompt continues. */
  promptAgent(owner: string, prompt: string, choice: ToolChoice): void;
  decideAgentCall(owner: string, entry: number, isApproved: boolean): void;
  stopAgent(owner: string): void;
  clearAgent(owner: string): void;
  /** Null when it was stopped. Nothing is sent to the server. */
  draftSampling(server: string, ask: number): (SampledReply & { usage?: Usage; omissions: string[] }) | null;
  /** Null unless a draft is being written. */
  draftWaits(server: string, ask: number): Wait[] | null;
  stopDraft(server: string, ask: number): void;
}
