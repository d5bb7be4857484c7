/** A question that only the user can answer, from a server or from Tapline itself. */
import { JsonSpan } from '../json/span.ts';
import { type Member, objectOf } from '../json/write.ts';

export type Ask = { during?: string } &
  /** `params` is the request's own, as JSON text. */
  (
    | { kind: 'elicitation' | 'sampling'; params: string }
    | { kind: 'login'; url: string; issuer: string; scope?: string; redirectUri: string }
    | { kind: 'confirm'; question: string }
  );

/** A result as JSON text, or a refusal. */
export type AskAnswer = { result: string } | { refusal: string };

/** Settles when the user has answered. The signal says that the answer is no longer needed. */
export type Asker = (ask: Ask, signal: AbortSignal) => Promise<AskAnswer>;

export const YES: AskAnswer = { result: '{}' };

export type ElicitAction = 'accept' | 'decline' | 'cancel';

export function elicitResult(action: ElicitAction, content?: string): AskAnswer {
  return { result: `{"action":"${action}"${content === undefined ? '' : `,"content":${content}`}}` };
}

export function urlOfElicitation(params: string): string | undefined {
  const span = JsonSpan.of(params);
  return span.get('mode')?.string === 'url' ? (span.get('url')?.string ?? '') : undefined;
}

/** Unlike a tool's form, an elicitation starts out with its defaults, as the specification asks. */
export function defaultsOf(params: string): Member[] {
  const properties = JsonSpan.of(params).get('requestedSchema')?.get('properties')?.members ?? [];
  return properties.flatMap((property): Member[] =>
    property.get('default') ? [[property.key!, property.get('default')!.raw]] : [],
  );
}

function sampled(content: string, stopReason: string): AskAnswer {
  return {
    result: objectOf([
      ['role', '"assistant"'],
      ['content', content],
      ['model', '"tapline-user"'],
      ['stopReason', `"${stopReason}"`],
    ]),
  };
}

export const sampledText = (text: string): AskAnswer => sampled(JSON.stringify({ type: 'text', text }), 'endTurn');

export function sampledToolUse(name: string, inputJson: string): AskAnswer {
  const id = JSON.stringify(`call_${Math.random().toString(36).slice(2)}`);
  return sampled(
    `[${objectOf([
      ['type', '"tool_use"'],
      ['id', id],
      ['name', JSON.stringify(name)],
      ['input', inputJson],
    ])}]`,
    'toolUse',
  );
}

/** The conversation of a sampling request, a line for each piece of content. */
export function conversationOf(params: string): [role: string, text: string][] {
  const span = JsonSpan.of(params);
  const system = span.get('systemPrompt')?.string;
  const turns = (span.get('messages')?.items ?? []).flatMap((message) => {
    const content = message.get('content');
    return (content?.type === 'array' ? content.items : content ? [content] : []).map((block): [string, string] => [
      message.get('role')?.string ?? '',
      block.get('text')?.string ?? (block.get('data') ? `[${block.get('mimeType')?.string}]` : block.raw),
    ]);
  });
  return system ? [['system', system], ...turns] : turns;
}
