import type { Note } from '../capture/view.ts';

/** What an app may ask of its server. */
export const APP_METHODS = [
  'tools/call',
  'resources/read',
  'resources/list',
  'resources/templates/list',
  'prompts/list',
] as const;

export interface AppRequest {
  /** Names it for `cancelAppRequest`. */
  key: number;
  method: (typeof APP_METHODS)[number];
  params: string;
  isApproved: boolean;
}

/** A result or an error is JSON text. */
export type AppAnswer = { result: string } | { error: string } | { needsApproval: true };

export interface OpenedApp {
  id: string;
  /** The effective Content-Security-Policy, a directive an item. */
  policy: string[];
  /** The declared domains that the policy allows. */
  domains: Record<string, string[]>;
  /** What was declared and not granted. */
  notes: Note[];
  /** The tool's definition, as JSON text. */
  tool: string;
  hostVersion: string;
  /** The resource's `_meta.ui`, as JSON text. */
  meta: string;
}

export interface McpAppCommands {
  /** Reads a tool's `ui://` resource, and serves it once. `ownPort` is the window's, which no app may name. */
  openApp(server: string, tool: string, ownPort: string): OpenedApp | { problem: Note };
  appRequest(app: string, request: AppRequest): AppAnswer;
  cancelAppRequest(app: string, key: number): void;
  /** Puts a message, or without `json` a remark, on the timeline. */
  recordApp(app: string, heading: string, json: string | null): void;
  closeApp(app: string): void;
}
