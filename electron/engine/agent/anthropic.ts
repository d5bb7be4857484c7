import Anthropic from '@anthropic-ai/sdk';
import { anthropicBody } from '../../../shared/agent/bodies.ts';
import type { Part } from '../../../shared/agent/conversation.ts';
import type { Endpoint } from './model-store.ts';
import { type Adapter, clientOptions, JSON_BODY, withoutEnvironment } from './sdk.ts';

function partOf(block: Anthropic.ContentBlock): Part | undefined {
  switch (block.type) {
    case 'text':
      return { type: 'text', text: block.text };
    case 'thinking':
      return { type: 'thinking', text: block.thinking, signature: block.signature };
    case 'redacted_thinking':
      return { type: 'redacted', data: block.data };
    case 'tool_use':
      return { type: 'use', id: block.id, name: block.name, json: '' };
    default:
      return undefined;
  }
}

function extend(part: Part | undefined, delta: Anthropic.RawContentBlockDelta): void {
  if (part?.type === 'text' && delta.type === 'text_delta') part.text += delta.text;
  else if (part?.type === 'use' && delta.type === 'input_json_delta') part.json += delta.partial_json;
  else if (part?.type === 'thinking' && delta.type === 'thinking_delta') part.text += delta.thinking;
  else if (part?.type === 'thinking' && delta.type === 'signature_delta') part.signature = delta.signature;
}

export function adapterFor(endpoint: Endpoint): Adapter {
  const client = withoutEnvironment(() => new Anthropic({ ...clientOptions(endpoint), openTelemetry: false }));
  return {
    models: (signal) => client.models.list({ limit: 1000 }, { signal }),
    async *stream(model, request, reply, signal) {
      // `messages.create` takes objects, whose numbers would be rounded.
      const events = await client.post<AsyncIterable<Anthropic.RawMessageStreamEvent>>('/v1/messages', {
        body: anthropicBody(model, request),
        headers: JSON_BODY,
        stream: true,
        signal,
      });
      const parts = new Map<number, Part | undefined>();
      const counts = { input_tokens: 0, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, output_tokens: 0 };
      const count = (usage: Anthropic.MessageDeltaUsage | undefined): void => {
        if (!usage) return;
        // Each count is a running total.
        for (const key of Object.keys(counts) as (keyof typeof counts)[]) counts[key] = usage[key] ?? counts[key];
        const input = counts.input_tokens + counts.cache_creation_input_tokens + counts.cache_read_input_tokens;
        reply.usage = { input, output: counts.output_tokens };
      };
      for await (const event of events) {
        if (event.type === 'message_start') count(event.message.usage);
        else if (event.type === 'content_block_delta') extend(parts.get(event.index), event.delta);
        else if (event.type === 'content_block_start') {
          const part = partOf(event.content_block);
          parts.set(event.index, part);
          if (part) reply.parts.push(part);
        } else if (event.type === 'message_delta') {
          count(event.usage);
          reply.stopReason = event.delta.stop_reason ?? reply.stopReason;
        }
        yield;
      }
    },
  };
}
