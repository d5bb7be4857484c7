import * as z from 'zod/mini';
import type { SessionCommands } from '../../../shared/api.ts';
import { expireLogin } from '../auth/login.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, index, json, text } from './handlers.ts';

export function sessionCommands(workspace: Workspace): Handlers<SessionCommands> {
  const { servers } = workspace;
  return {
    send: [
      z.tuple([
        text,
        z.object({ method: text, params: z.optional(json), task: z.optional(z.enum(['required', 'asked'])) }),
      ]),
      (id, request) => servers.get(id).send(request),
    ],
    sendBytes: [z.tuple([text, text]), (id, base64) => servers.get(id).sendBytes(Buffer.from(base64, 'base64'))],
    cancelRequest: [z.tuple([text, text]), (id, requestId) => servers.get(id).live.cancel(requestId)],
    complete: [
      z.tuple([text, json]),
      async (id, params) => {
        const { live, record } = servers.get(id);
        return record.masker.value(await live.complete(record.unmask(params)));
      },
    ],
    setSubscribed: [
      z.tuple([text, text, z.boolean()]),
      async (id, uri, isOn) => {
        const { live, record } = servers.get(id);
        await live.subscriptions.set(JSON.parse(record.unmask(JSON.stringify(uri))) as string, isOn);
        workspace.changed();
      },
    ],
    answerAsk: [
      z.tuple([text, index, z.union([z.object({ result: json }), z.object({ refusal: text })])]),
      (id, ask, answer) => {
        const { asks, record } = servers.get(id);
        asks.answer(ask, 'result' in answer ? { result: record.unmask(answer.result) } : answer);
      },
    ],
    changeLogin: [
      z.tuple([text, z.enum(['refresh', 'expire', 'forget'])]),
      async (id, action) => {
        const server = servers.get(id);
        if (action === 'refresh') await server.live.connection.refreshToken();
        else if (action === 'expire') expireLogin(server.record.logins);
        else server.record.logins.set(undefined);
      },
    ],
  };
}
