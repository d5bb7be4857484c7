/** OpenAI's Chat Completions, and the endpoints that imitate it. */
import OpenAI from 'openai';
import { chatBody, type ChatDialect } from '../../../shared/agent/bodies.ts';
import { type ModelRequest, type Part, partsOf, type ToolUse } from '../../../shared/agent/conversation.ts';
import { atPointer } from '../../../shared/json/pointer.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asObject, asString, isObject, tryParse } from '../../../shared/json/value.ts';
import { chunksOf } from './chat-chunks.ts';
import type { Endpoint } from './model-store.ts';
import { type Adapter, clientOptions, JSON_BODY, withoutEnvironment } from './sdk.ts';

type Delta = OpenAI.ChatCompletionChunk.Choice.Delta;
type Chunk = Partial<OpenAI.ChatCompletionChunk> & { error?: object };

const THINKING_FIELDS = ['reasoning_content', 'reasoning'];

function addText(parts: Part[], type: 'text' | 'thinking', text: string, field?: string): void {
  const [part] = partsOf(parts, type);
  if (part) part.text += text;
  else parts.push(type === 'text' ? { type, text } : { type, text, field });
}

/** Mistral's reasoning models send a list of blocks in place of text. */
function addContent(parts: Part[], content: unknown, type: 'text' | 'thinking' = 'text'): void {
  if (asString(content)) addText(parts, type, content as string);
  if (Array.isArray(content))
    for (const { text, thinking } of content.map(asObject))
      addContent(parts, thinking ?? text, thinking ? 'thinking' : type);
}

/** Some endpoints give every call the same index or none, and some give no id either. */
function startsAnother(use: ToolUse, id: string | undefined, name: string, json: string): boolean {
  if (!name || !use.name) return false;
  if (id) return id !== use.id;
  return name !== use.name || (json.trimStart().startsWith('{') && isObject(tryParse(use.json)));
}

/** `written` gives the text at a pointer into the delta. */
function extend(parts: Part[], uses: Map<number, ToolUse>, delta: Delta, written: (pointer: string) => string): void {
  const field = THINKING_FIELDS.find((name) => asString(asObject(delta)[name]));
  if (field) addText(parts, 'thinking', asObject(delta)[field] as string, field);
  addContent(parts, delta.content || delta.refusal);
  for (const [place, call] of (delta.tool_calls ?? []).entries()) {
    const name = call.function?.name ?? '';
    // Some send the arguments as an object.
    const json = asString(call.function?.arguments ?? '') ?? written(`/tool_calls/${place}/function/arguments`);
    let use = uses.get(call.index);
    if (!use || startsAnother(use, call.id, name, json)) {
      uses.set(call.index, (use = { type: 'use', id: '', name: '', json: '' }));
      parts.push(use);
    }
    use.id ||= call.id ?? '';
    use.name ||= name;
    use.json += json;
    use.extra ??= asObject(call).extra_content;
  }
}

export function adapterFor(endpoint: Endpoint): Adapter {
  const client = withoutEnvironment(() => new OpenAI(clientOptions(endpoint)));
  // Local servers may ignore the newer name of the limit in silence, while OpenAI refuses the older one aloud.
  const dialect: ChatDialect = { limit: 'max_tokens', asksForUsage: true };
  const open = async (model: string, request: ModelRequest, signal: AbortSignal): Promise<Response> => {
    try {
      const body = chatBody(model, request, dialect);
      return await client.post('/chat/completions', { body, headers: JSON_BODY, stream: true, signal }).asResponse();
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
      const response = await open(model, request, signal);
      for await (const text of chunksOf(response)) {
        if (text === '[DONE]') {
          if (reply.parts.length > 0) reply.stopReason ??= 'done';
          return yield;
        }
        const { choices, usage, error } = asObject(JSON.parse(text)) as Chunk;
        if (error) throw new OpenAI.APIError(undefined, error, undefined, response.headers);
        const choice = asObject(choices?.[0]) as Partial<OpenAI.ChatCompletionChunk.Choice> & { message?: Delta };
        const key = choice.delta ? 'delta' : 'message';
        const written = (pointer: string): string => atPointer(JsonSpan.of(text), `/choices/0/${key}${pointer}`)!.raw;
        extend(reply.parts, uses, choice[key] ?? {}, written);
        if (choice.finish_reason) reply.stopReason = choice.finish_reason;
        if (usage) reply.usage = { input: usage.prompt_tokens ?? 0, output: usage.completion_tokens ?? 0 };
        yield;
      }
    },
  };
}
