/** Answers what a server asks of its client, whether as a request of its own or inside a result. */
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { clip } from '../../../shared/format.ts';
import { asString } from '../../../shared/json/value.ts';
import { membersOf, objectOf } from '../../../shared/json/write.ts';
import { type AskAnswer, type Asker, urlOfElicitation } from '../../../shared/protocol/asks.ts';
import { announces } from '../../../shared/protocol/client-profile.ts';
import type { Message } from '../../../shared/protocol/message.ts';
import { INVALID_PARAMS, META, METHOD_NOT_FOUND } from '../../../shared/protocol/revisions.ts';
import type { ClientSettings, Feature } from '../../../shared/servers/settings.ts';
import { hasScheme } from '../typed-paths.ts';

export type Resolution = AskAnswer & { code?: number };

/** A question that a server of 2025-11-25 wants to poll for. */
interface OwnTask {
  state: { taskId: string; status: string; createdAt: string; lastUpdatedAt: string; ttl: null; pollInterval: number };
  answer: Promise<Resolution>;
  abort: AbortController;
}

function rootOf(typed: string): { uri: string; name: string } {
  return { uri: hasScheme(typed) ? typed : pathToFileURL(typed).href, name: path.basename(typed) };
}

export class Inputs {
  private readonly tasks = new Map<string, OwnTask>();

  constructor(
    private readonly client: () => ClientSettings | undefined,
    private readonly ask: Asker,
    private readonly answerFirst?: (method: string, params: string) => Resolution | undefined,
  ) {}

  /** What was not announced is refused, as a host without it would. */
  async resolve(method: string, params: string, signal: AbortSignal, during?: string): Promise<Resolution> {
    const has = (feature: Feature): boolean => announces(this.client(), feature);
    const given = this.answerFirst?.(method, params);
    if (given) return given;
    if (method === 'ping') return { result: '{}' };
    if (method === 'roots/list' && has('roots'))
      return { result: JSON.stringify({ roots: (this.client()?.roots ?? []).map(rootOf) }) };
    if (method === 'sampling/createMessage' && has('sampling'))
      return this.ask({ kind: 'sampling', params, during }, signal);
    if (
      method === 'elicitation/create' &&
      has(urlOfElicitation(params) === undefined ? 'elicitation' : 'elicitation-url')
    ) {
      return this.ask({ kind: 'elicitation', params, during }, signal);
    }
    return { refusal: `Tapline did not announce ${clip(method, 100)}`, code: METHOD_NOT_FOUND };
  }

  /** A request of the legacy era, which may be about a task that Tapline runs. */
  async answer(
    { method = '', body }: Message,
    params: string,
    signal: AbortSignal,
    during?: string,
  ): Promise<Resolution> {
    if (!announces(this.client(), 'tasks')) return this.resolve(method, params, signal, during);
    if (body.task) return this.startTask((own) => this.resolve(method, params, own, during));
    if (method === 'tasks/list')
      return { result: JSON.stringify({ tasks: Array.from(this.tasks.values(), ({ state }) => state) }) };
    if (!/^tasks\/(?:get|result|cancel)$/.test(method)) return this.resolve(method, params, signal, during);

    const task = this.tasks.get(asString(body.taskId) ?? '');
    if (!task) return { refusal: 'There is no such task', code: INVALID_PARAMS };
    if (method === 'tasks/result') {
      const answer = await task.answer;
      const related = JSON.stringify({ [META.relatedTask]: { taskId: task.state.taskId } });
      return 'result' in answer ? { result: objectOf([...membersOf(answer.result), ['_meta', related]]) } : answer;
    }
    if (method === 'tasks/cancel') {
      if (task.state.status !== 'working') return { refusal: 'The task has already ended', code: INVALID_PARAMS };
      task.state.status = 'cancelled';
      task.abort.abort();
    }
    return { result: JSON.stringify(task.state) };
  }

  close(): void {
    for (const { abort } of this.tasks.values()) abort.abort();
  }

  private startTask(work: (signal: AbortSignal) => Promise<Resolution>): Resolution {
    const now = new Date().toISOString();
    const state = {
      taskId: crypto.randomUUID(),
      status: 'working',
      createdAt: now,
      lastUpdatedAt: now,
      ttl: null,
      pollInterval: 1000,
    };
    const abort = new AbortController();
    const answer = work(abort.signal).then((resolution) => {
      if (!abort.signal.aborted)
        Object.assign(state, {
          status: 'result' in resolution ? 'completed' : 'failed',
          lastUpdatedAt: new Date().toISOString(),
        });
      return resolution;
    });
    this.tasks.set(state.taskId, { state, answer, abort });
    return { result: JSON.stringify({ task: state }) };
  }
}
