/** Loopback stand-ins for Anthropic's Messages API and OpenAI's Chat Completions. They answer from a script. */
import type http from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { listenOnLoopback } from '../../electron/engine/http/loopback.ts';
import { anthropicEvents, chatEvents, type Said } from './models-events.ts';
import { anthropicFlaw, chatFlaw } from './models-rules.ts';

export type Api = 'anthropic' | 'openai-chat';
export type Step = Said | { status: number; type: string; message: string; headers?: Record<string, string> };

export interface Seen {
  path: string;
  headers: http.IncomingHttpHeaders;
  raw: string;
  body: any;
  isClosed: boolean;
}

export async function startModel(api: Api, { key, isReasoning }: { key?: string; isReasoning?: boolean } = {}) {
  const script: Step[] = [];
  const seen: Seen[] = [];
  const isAnthropic = api === 'anthropic';
  const { port, close } = await listenOnLoopback(0, async (request, response) => {
    const raw = await readText(request);
    const body = raw ? JSON.parse(raw) : undefined;
    const entry = { path: request.url!.split('?')[0]!, headers: request.headers, raw, body, isClosed: false };
    seen.push(entry);
    response.on('close', () => (entry.isClosed = true));
    const answer = (status: number, value: object, headers = {}) =>
      void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const refuse = (status: number, type: string, message: string, headers?: object) =>
      answer(
        status,
        isAnthropic
          ? { type: 'error', error: { type, message }, request_id: `req_${seen.length}` }
          : { error: { message, type, param: null, code: type } },
        headers,
      );

    const given = request.headers.authorization?.replace('Bearer ', '');
    if (key && given !== key) return refuse(401, 'authentication_error', `Incorrect API key provided: ${given}`);
    if (entry.path === '/v1/models') return answer(200, { data: [{ id: 'small' }, { id: 'large' }], has_more: false });
    if (entry.path !== (isAnthropic ? '/v1/messages' : '/v1/chat/completions'))
      return refuse(404, 'not_found_error', 'Not found');
    const flaw = isAnthropic ? anthropicFlaw(body) : chatFlaw(body, isReasoning);
    if (flaw) return refuse(400, 'invalid_request_error', flaw);
    const step = script.shift();
    if (!step) return refuse(400, 'invalid_request_error', 'The script has ended');
    if ('status' in step) return refuse(step.status, step.type, step.message, step.headers);

    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of isAnthropic ? anthropicEvents(step, seen.length) : chatEvents(step, seen.length, body))
      response.write(event);
    if (step.ending !== 'hang') response.end();
  });
  return { api, url: `http://127.0.0.1:${port}${isAnthropic ? '' : '/v1'}`, script, seen, close };
}

export type StandIn = Awaited<ReturnType<typeof startModel>>;

/** The text of each tool result in a request, in either API's shape. */
export const resultsIn = ({ body }: Seen): string[] =>
  body.messages.flatMap(({ role, content }: any) =>
    role === 'tool'
      ? [content.replace(/^Error: /, '')]
      : (Array.isArray(content) ? content : [])
          .filter((block: any) => block.type === 'tool_result')
          .map((block: any) => block.content.flatMap(({ text }: any) => text ?? []).join('\n\n')),
  );
