/** Writes a request for each API as text, so that no number of a schema or an argument is rounded. */
import { type Member, membersOf, objectOf } from '../json/write.ts';
import { exportCatalog } from '../targets/export.ts';
import { type Content, inputOf, type Message, type ModelRequest, type Part, partsOf, textIn } from './conversation.ts';
import type { ModelApi } from './settings.ts';

const json = JSON.stringify;

function bodyOf(api: ModelApi, { tools }: ModelRequest, messages: string[], fields: object): string {
  const offered: Member[] = tools.length > 0 ? membersOf(exportCatalog(api, tools)) : [];
  return objectOf([
    ...membersOf(json({ ...fields, stream: true })),
    ...offered,
    ['messages', `[${messages.join(',')}]`],
  ]);
}

const legalId = (id: string): string => id.replace(/[^\w-]/g, '_');

function blocksOf(part: Part): string[] {
  switch (part.type) {
    case 'text':
      return part.text.trim() ? [json(part)] : [];
    case 'image':
      return [json({ type: 'image', source: { type: 'base64', media_type: part.mimeType, data: part.data } })];
    case 'thinking':
      return part.signature ? [json({ type: 'thinking', thinking: part.text, signature: part.signature })] : [];
    case 'redacted':
      return [json({ type: 'redacted_thinking', data: part.data })];
    case 'use':
      return [`{"type":"tool_use","id":"${legalId(part.id)}","name":${json(part.name)},"input":${inputOf(part)}}`];
    case 'result':
      return [
        `{"type":"tool_result","tool_use_id":"${legalId(part.id)}","is_error":${part.isError},"content":${contentOf(part.content)}}`,
      ];
  }
}

const contentOf = (parts: Part[]): string => `[${parts.flatMap(blocksOf).join(',')}]`;

export function anthropicBody(model: string, request: ModelRequest): string {
  const { system, messages, maxTokens, toolChoice, stopSequences } = request;
  return bodyOf(
    'anthropic',
    request,
    messages.map(({ role, parts }) => `{"role":"${role}","content":${contentOf(parts)}}`),
    {
      model,
      max_tokens: maxTokens,
      system: system || undefined,
      tool_choice: toolChoice && { type: toolChoice === 'required' ? 'any' : 'none' },
      stop_sequences: stopSequences,
    },
  );
}

const chatPartOf = (content: Content): object =>
  content.type === 'text'
    ? content
    : { type: 'image_url', image_url: { url: `data:${content.mimeType};base64,${content.data}` } };

function chatAssistant(parts: Part[]): object {
  const calls = partsOf(parts, 'use').map((use) => ({
    id: use.id,
    type: 'function',
    function: { name: use.name, arguments: inputOf(use) },
    extra_content: use.extra,
  }));
  const thoughts = partsOf(parts, 'thinking').flatMap(({ field, text }) => (field ? [[field, text]] : []));
  const content = textIn(parts);
  return calls.length > 0
    ? { role: 'assistant', content: content || null, ...Object.fromEntries(thoughts), tool_calls: calls }
    : { role: 'assistant', content };
}

/** A tool's message has no mark for an error and no room for images, which follow as the user's. */
function chatMessages({ role, parts }: Message): object[] {
  if (role === 'assistant') return [chatAssistant(parts)];
  const results = partsOf(parts, 'result');
  const said: Content[] = [
    ...results.flatMap(({ id, content }) =>
      partsOf(content, 'image').flatMap((image): Content[] => [{ type: 'text', text: `An image from ${id}:` }, image]),
    ),
    ...parts.filter((part) => part.type === 'text' || part.type === 'image'),
  ];
  const hasImage = said.some(({ type }) => type === 'image');
  return [
    ...results.map(({ id, content, isError }) => ({
      role: 'tool',
      tool_call_id: id,
      content: `${isError ? 'Error: ' : ''}${textIn(content) || 'The result is in the images that follow.'}`,
    })),
    ...(said.length > 0 ? [{ role, content: hasImage ? said.map(chatPartOf) : textIn(said) }] : []),
  ];
}

/** Where compatible endpoints differ. */
export interface ChatDialect {
  limit: 'max_tokens' | 'max_completion_tokens';
  asksForUsage: boolean;
}

export function chatBody(model: string, request: ModelRequest, { limit, asksForUsage }: ChatDialect): string {
  const { system, messages, maxTokens, toolChoice, stopSequences } = request;
  const all = [...(system ? [{ role: 'system', content: system }] : []), ...messages.flatMap(chatMessages)];
  return bodyOf(
    'openai-chat',
    request,
    all.map((message) => json(message)),
    {
      model,
      [limit]: maxTokens,
      stream_options: asksForUsage ? { include_usage: true } : undefined,
      tool_choice: toolChoice,
      stop: stopSequences,
    },
  );
}
