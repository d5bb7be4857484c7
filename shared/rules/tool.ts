import { asObject, asString, tryParse } from '../json/value.ts';
import { nodesOf, type SchemaNode } from '../schema/walk.ts';
import type { Tool } from './rule.ts';

export function toolOf(json: string, index: number): Tool {
  const value = asObject(tryParse(json));
  return { name: asString(value.name) ?? `#${index + 1}`, value, json };
}

export const SIDES = ['inputSchema', 'outputSchema'] as const;
export type Side = (typeof SIDES)[number];

const walked: Record<Side, WeakMap<Tool, SchemaNode[]>> = { inputSchema: new WeakMap(), outputSchema: new WeakMap() };

/** Walked once, however many rules ask. Empty when the tool has no such schema. */
export function nodesIn(tool: Tool, side: Side): SchemaNode[] {
  if (!walked[side].has(tool)) walked[side].set(tool, side in tool.value ? nodesOf(tool.value[side], `/${side}`) : []);
  return walked[side].get(tool)!;
}

const CHARACTERS_IN_TOKEN = 4;

/** Tokenizers differ by model, and some are not public. This is their common rule of thumb. */
export const estimateTokens = (characters: number): number => Math.ceil(characters / CHARACTERS_IN_TOKEN);
