/** OpenAI's Chat Completions, and the endpoints that imitate it. */
import OpenAI from 'openai';
import { chatBody, type ChatDialect } from '../../../shared/agent/bodies.ts';
import { type ModelRequest, type Part, partsOf, type ToolUse } from '../../../shared/agent/conversation.ts';
import { asObject, asString } from '../../../shared/json/value.ts';
import type { Endpoint } from './model-store.ts';
import { type Adapter, clientOptions, JSON_BODY, withoutEnvironment } from './sdk.ts';

type Delta = OpenAI.ChatCompletionChunk.Choice.Delta;

const THINKING_FIELDS = ['reasoning_content', 'reasoning'];

function addText(parts: Part[], type: 'text' | 'thinking', text: string, field?: string): void {
  const [part] = partsOf(parts, type);
  if (part) part.text += text;
  else parts.push(type === 'text' ? { type, text } : { type, text, field });
}

function extend(parts: Part[], uses: Map<number, ToolUse>, delta: Delta): void {
  const field = THINKING_FIELDS.find((name) => asString(asObject(delta)[name]));
  if (field) addText(parts, 'thinking', asObject(delta)[field] as string, field);
  const text = asString(delta.content || delta.refusal);
  if (text) addText(parts, 'text', text);
  for (const call of delta.tool_calls ?? []) {
    let use = uses.get(call.index);
    // Some endpoints give every call the same index, or none.
    if (!use || (call.id && call.function?.name && call.id !== use.id)) {
      uses.set(call.index, (use = { type: 'use', id: call.id ?? '', name: '', json: '' }));
      parts.push(use);
    }
    use.name ||= call.function?.name ?? '';
    use.json += call.function?.arguments ?? '';
    use.extra ??= asObject(call).extra_content;
  }
}

export function adapterFor(endpoint: Endpoint): Adapter {
  const client = withoutEnvironment(() => new OpenAI(clientOptions(endpoint)));
  // Local servers may ignore the newer name of the limit in silence, while OpenAI refuses the older one aloud.
  const dialect: ChatDialect = { limit: 'max_tokens', asksForUsage: true };
  const open = async (
    model: string,
    request: ModelRequest,
    signal: AbortSignal,
  ): Promise<AsyncIterable<OpenAI.ChatCompletionChunk>> => {
    try {
      const body = chatBody(model, request, dialect);
      return await client.post('/chat/completions', { body, headers: JSON_BODY, stream: true, signal });
    } catch (error) {
      const said = error instanceof OpenAI.APIError && [400, 422].includes(error.status) ? error.message : '';
      if (dialect.limit === 'max_tokens' && said.includes('max_completion_tokens'))
        dialect.limit = 'max_completion_tokens';
      else if (dialect.asksForUsage && said.includes('stream_options')) dialect.asksForUsage = false;
      else throw error;
      return open(model, request, signal);
    }
  };
  return {
    models: (signal) => client.models.list({ signal }),
    async *stream(model, request, reply, signal) {
      const uses = new Map<number, ToolUse>();
      for await (const { choices, usage } of await open(model, request, signal)) {
        const choice = choices?.[0];
        if (choice?.delta) extend(reply.parts, uses, choice.delta);
        if (choice?.finish_reason) reply.stopReason = choice.finish_reason;
        if (usage) reply.usage = { input: usage.prompt_tokens ?? 0, output: usage.completion_tokens ?? 0 };
        yield;
      }
    },
  };
}
