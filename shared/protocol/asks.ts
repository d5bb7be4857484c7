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

export interface SampledReply {
  text: string;
  calls: { id?: string; name: string; json: string }[];
  /** Absent when the user wrote it all. */
  model?: string;
  stopReason?: string;
}

export function sampled({ text, calls, model = 'tapline-user', stopReason = 'endTurn' }: SampledReply): AskAnswer {
  const said = JSON.stringify({ type: 'text', text });
  const uses = calls.map(({ id = `call_${Math.random().toString(36).slice(2)}`, name, json }) =>
    objectOf([
      ['type', '"tool_use"'],
      ['id', JSON.stringify(id)],
      ['name', JSON.stringify(name)],
      ['input', json],
    ]),
  );
  return {
    result: objectOf([
      ['role', '"assistant"'],
      ['content', uses.length > 0 ? `[${[...(text ? [said] : []), ...uses].join(',')}]` : said],
      ['model', JSON.stringify(model)],
      ['stopReason', JSON.stringify(uses.length > 0 ? 'toolUse' : stopReason)],
    ]),
  };
}

export const sampledText = (text: string): AskAnswer => sampled({ text, calls: [] });

/** A sampling message holds one block, or a list of them. */
export function blocksIn(message: JsonSpan): JsonSpan[] {
  const content = message.get('content');
  return content?.type === 'array' ? content.items : content ? [content] : [];
}

/** The conversation of a sampling request, a line for each piece of content. */
export function conversationOf(params: string): [role: string, text: string][] {
  const span = JsonSpan.of(params);
  const system = span.get('systemPrompt')?.string;
  const turns = (span.get('messages')?.items ?? []).flatMap((message) =>
    blocksIn(message).map((block): [string, string] => [
      message.get('role')?.string ?? '',
      block.get('text')?.string ?? (block.get('data') ? `[${block.get('mimeType')?.string}]` : block.raw),
    ]),
  );
  return system ? [['system', system], ...turns] : turns;
}
