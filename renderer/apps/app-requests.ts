/** Answers what an app asks for: of its server, and of the user. */
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/client';
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { AppAnswer, AppRequest } from '../../shared/api/apps.ts';
import { asObject, type JsonObject } from '../../shared/json/value.ts';
import { checkedLink } from '../../shared/links.ts';
import { openLink } from '../actions.ts';
import { api } from '../api.ts';
import { attempt } from '../store.ts';
import type { AppStore, Subject, Verdict } from './app-state.ts';

const MAX_QUESTIONS = 20;

interface Context {
  mcpReq: { signal: AbortSignal };
}

export function answerRequests(bridge: AppBridge, app: string, store: AppStore): void {
  const alwaysAllowed = new Set<string>();
  let lastKey = 0;

  const ask = (subject: Subject, signal: AbortSignal): Promise<Verdict> =>
    new Promise((resolve) => {
      if (signal.aborted || store.getState().questions.length >= MAX_QUESTIONS) return resolve('no');
      const key = ++lastKey;
      const answer = (verdict: Verdict): void => {
        store.setState(({ questions }) => ({ questions: questions.filter((one) => one.key !== key) }));
        resolve(verdict);
      };
      signal.addEventListener('abort', () => answer('no'));
      store.setState(({ questions }) => ({ questions: [...questions, { ...subject, key, answer }] }));
    });

  const approve = async (tool: string, args: unknown, signal: AbortSignal): Promise<void> => {
    if (alwaysAllowed.has(tool)) return;
    const verdict = await ask({ tool, arguments: JSON.stringify(args ?? {}, undefined, 2) }, signal);
    if (verdict === 'no') throw new ProtocolError(ProtocolErrorCode.InvalidRequest, `The user did not allow ${tool}.`);
    if (verdict === 'once') return;
    alwaysAllowed.add(tool);
    for (const other of store.getState().questions) if ('tool' in other && other.tool === tool) other.answer('once');
  };

  const forward =
    (method: AppRequest['method']) =>
    async <Result>(params: JsonObject | undefined, { mcpReq: { signal } }: Context): Promise<Result> => {
      const key = ++lastKey;
      const send = (isApproved: boolean): Promise<AppAnswer> =>
        api.appRequest(app, { key, method, params: JSON.stringify(params ?? {}), isApproved });
      signal.addEventListener('abort', () => attempt(api.cancelAppRequest(app, key)));
      let answer = await send(false);
      while ('needsApproval' in answer) {
        await approve(String(params!.name), params!.arguments, signal);
        answer = await send(true);
      }
      if ('result' in answer) return JSON.parse(answer.result) as Result;
      const { code, message, data } = asObject(JSON.parse(answer.error));
      throw new ProtocolError(Number(code), String(message), data);
    };

  bridge.oncalltool = forward('tools/call');
  bridge.onreadresource = forward('resources/read');
  bridge.onlistresources = forward('resources/list');
  bridge.onlistresourcetemplates = forward('resources/templates/list');
  bridge.onlistprompts = forward('prompts/list');
  bridge.onopenlink = async ({ url }, { mcpReq }) => {
    const link = checkedLink(url);
    if ((await ask({ link }, mcpReq.signal)) === 'no') return { isError: true };
    await openLink(link);
    return {};
  };
  const keep = (field: 'message' | 'modelContext') => async (params: object) => {
    store.setState({ [field]: JSON.stringify(params) });
    return {};
  };
  // This is the bridge's handler for ui/message, and no DOM event.
  // oxlint-disable-next-line unicorn/prefer-add-event-listener
  bridge.onmessage = keep('message');
  bridge.onupdatemodelcontext = keep('modelContext');
}
