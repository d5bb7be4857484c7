/** Why each API would refuse a request with a 400. The wordings are imitations, so rely on none but a tool's place. */
import { isDeepStrictEqual } from 'node:util';
import { isObject, tryParse } from '../../shared/json/value.ts';
import { signatureOf } from './models-events.ts';

const blocksOf = (message: any, type: string): any[] =>
  (message?.content ?? []).filter((block: any) => block.type === type);

function blockFlaw(block: any): string | undefined {
  if (block.type === 'text' && !block.text.trim()) return 'text content blocks must contain non-whitespace text';
  if (block.type === 'thinking' && block.signature !== signatureOf(block.thinking))
    return 'Invalid `signature` in `thinking` block';
  if (block.type === 'tool_use' && !isObject(block.input)) return 'tool_use.input: Input should be a valid dictionary';
  if (block.type === 'tool_use' && !/^[\w-]+$/.test(block.id)) return 'tool_use.id: String should match pattern';
  return block.type === 'tool_result' ? block.content.map(blockFlaw).find(Boolean) : undefined;
}

export function anthropicFlaw({ max_tokens: limit, tools = [], messages }: any): string | undefined {
  if (!Number.isInteger(limit)) return 'max_tokens: Field required';
  if (new Set(tools.map(({ name }: any) => name)).size < tools.length) return 'tools: Tool names must be unique.';
  for (const [index, { name, input_schema: schema }] of tools.entries()) {
    if (!/^[\w-]{1,128}$/.test(name))
      return `tools.${index}.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'`;
    if (schema.anyOf)
      return `tools.${index}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level`;
  }
  if (messages.at(-1)?.role !== 'user') return 'The conversation must end with a user message.';
  for (const [index, message] of messages.entries()) {
    if (message.content.length === 0) return `messages.${index}: all messages must have non-empty content`;
    const flaw = message.content.map(blockFlaw).find(Boolean);
    if (flaw) return `messages.${index}: ${flaw}`;
    const asked = blocksOf(messages[index - 1], 'tool_use').map(({ id }) => id);
    const answered = message.content
      .slice(0, blocksOf(message, 'tool_result').length)
      .map((block: any) => block.tool_use_id);
    if (!isDeepStrictEqual(asked.toSorted(), answered.toSorted()))
      return `messages.${index}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after`;
  }
  return undefined;
}

export function chatFlaw({ max_tokens: limit, tools, messages }: any, isReasoning?: boolean): string | undefined {
  if (isReasoning && limit)
    return "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
  if (tools?.length === 0) return "Invalid 'tools': empty array.";
  for (const [
    index,
    {
      function: { name, parameters },
    },
  ] of (tools ?? []).entries()) {
    if (!/^[\w-]{1,64}$/.test(name)) return `Invalid 'tools[${index}].function.name': string does not match pattern.`;
    if (parameters.anyOf)
      return `Invalid 'tools[${index}].function.parameters': schema must not have 'anyOf' at the top level.`;
  }
  const open = new Set<string>();
  for (const { role, content, tool_calls: calls = [], tool_call_id: answered } of [...messages, { role: 'end' }]) {
    if (role === 'tool' && !open.delete(answered))
      return "messages with role 'tool' must be a response to a preceeding message with 'tool_calls'.";
    if (role === 'tool' && typeof content !== 'string')
      return "Image URLs are only allowed for messages with role 'user'.";
    if (role !== 'tool' && open.size > 0)
      return "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.";
    for (const call of calls) {
      if (!isObject(tryParse(call.function.arguments))) return 'The arguments of a tool call are not valid JSON.';
      open.add(call.id);
    }
  }
  return undefined;
}
