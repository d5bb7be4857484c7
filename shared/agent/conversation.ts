/** A conversation with a model, in neither API's shape. Arguments stay JSON text. */
import { formatCount } from '../format.ts';
import { isObject, tryParse } from '../json/value.ts';
import type { Tool } from '../rules/rule.ts';

export type Content = { type: 'text'; text: string } | { type: 'image'; mimeType: string; data: string };

export interface ToolUse {
  type: 'use';
  id: string;
  name: string;
  json: string;
  /** What Gemini's endpoint puts beside a call, and wants back. */
  extra?: unknown;
}

export interface ToolResult {
  type: 'result';
  id: string;
  content: Content[];
  isError: boolean;
}

/** It goes back as it came: with Anthropic's signature, or in the field that a chat endpoint used. */
export interface Thinking {
  type: 'thinking';
  text: string;
  signature?: string;
  field?: string;
}

export type Part = Content | ToolUse | ToolResult | Thinking | { type: 'redacted'; data: string };

export interface Message {
  role: 'user' | 'assistant';
  parts: Part[];
}

export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: Tool[];
  maxTokens: number;
  toolChoice?: 'required' | 'none';
  stopSequences?: string[];
}

export interface Usage {
  input: number;
  output: number;
}

export interface ModelReply {
  parts: Part[];
  /** In the API's own word. */
  stopReason?: string;
  usage?: Usage;
}

export const partsOf = <Type extends Part['type']>(parts: Part[], type: Type): Extract<Part, { type: Type }>[] =>
  parts.filter((part): part is Extract<Part, { type: Type }> => part.type === type);

export const textIn = (parts: Part[], type: 'text' | 'thinking' = 'text'): string =>
  partsOf(parts, type)
    .map(({ text }) => text)
    .join('\n\n');

export const isCutOff = (stopReason: string | undefined): boolean =>
  ['max_tokens', 'length', 'model_context_window_exceeded'].includes(stopReason ?? '');

export const isRefused = (stopReason: string | undefined): boolean =>
  stopReason === 'refusal' || stopReason === 'content_filter';

/** The APIs refuse a conversation that holds broken arguments, even the model's own. */
export const inputOf = ({ json }: ToolUse): string => (isObject(tryParse(json)) ? json : '{}');

export const describeUsage = (usage: Usage | undefined): string =>
  usage ? `${formatCount(usage.input)} tokens in, ${formatCount(usage.output)} out` : 'tokens not reported';
