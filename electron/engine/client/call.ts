/** Carries one call to its end, through any rounds of input and any task that it becomes. */
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { asObject, asString, type JsonObject } from '../../../shared/json/value.ts';
import { type Member, membersOf, objectOf, withMember } from '../../../shared/json/write.ts';
import { createdTask, isFinished, offers, type Task } from '../../../shared/protocol/calls.ts';
import { URL_ELICITATION_REQUIRED } from '../../../shared/protocol/revisions.ts';
import { Failure } from '../failure.ts';
import type { Connection } from './connection.ts';
import { fetchList } from './lists.ts';
import type { Reply } from './peer.ts';
import { requestAboutTask } from './task-requests.ts';

export interface CallOptions {
  /** `required` makes a task of a tool that can only run as one; `asked` makes one of any. Without it, a task is not followed. */
  task?: 'required' | 'asked';
  /** Gives up on a task whose state has not changed for this long. */
  stallMs?: number;
  onProgress?(progress: JsonObject): void;
  onTask?(task: JsonObject): void;
  /** With the id and the time of the first request. */
  onSent?(id: string, t: number): void;
  signal?: AbortSignal;
}

/** Making an error for each call would cost more than the call. */
const ENDED = Object.assign(new Error('The call has ended.'), { name: 'AbortError' });
const MAX_ROUNDS = 50;
const POLL_MS = { least: 50, usual: 1000, most: 60_000 };

export class Call {
  private readonly label: string;
  private readonly tool: string | undefined;
  private readonly ended = new AbortController();
  private readonly signal = this.ended.signal;
  private firstId: string | undefined;
  /** Whether the call is waiting on something other than a request, so that no request's end will show on the timeline. */
  private isBetweenRequests = false;

  constructor(
    private readonly connection: Connection,
    private readonly method: string,
    private readonly params: string | undefined,
    private readonly options: CallOptions,
  ) {
    this.tool = method === 'tools/call' && params ? JsonSpan.of(params).get('name')?.string : undefined;
    this.label = this.tool ? `${method} ${this.tool}` : method;
  }

  async run(): Promise<Reply> {
    // AbortSignal.any would leave something of every call on the signals that outlive it.
    const causes = [this.connection.closed, ...(this.options.signal ? [this.options.signal] : [])];
    const abort = (): void => this.ended.abort(causes.find(({ aborted }) => aborted)!.reason);
    setMaxListeners(0, ...causes);
    for (const cause of causes) {
      if (cause.aborted) abort();
      else cause.addEventListener('abort', abort);
    }
    try {
      const reply = await this.rounds(await this.prepare());
      const task = this.options.task && !reply.failed ? createdTask(reply.body) : undefined;
      return task ? await this.follow(task) : reply;
    } catch (error) {
      const { closed } = this.connection;
      if (closed.aborted && !(error instanceof Failure)) throw closed.reason;
      const failure = this.failureOf(error);
      if (failure && this.isBetweenRequests && !closed.aborted) this.connection.giveUp(this.firstId!, failure);
      throw failure ?? error;
    } finally {
      for (const cause of causes) cause.removeEventListener('abort', abort);
      this.ended.abort(ENDED);
    }
  }

  private failureOf(error: unknown): Failure | undefined {
    if (error instanceof Failure) return error;
    return this.signal.aborted ? new Failure('cancelled', `${this.label} was cancelled.`) : undefined;
  }

  /** A tool's definition decides its headers over modern HTTP, and whether it is a task in 2025-11-25. */
  private async prepare(): Promise<string | undefined> {
    const { connection, tool, params, options } = this;
    if (tool === undefined) return params;
    const { era, capabilities, identity } = connection.agreement;
    const mayNeedTask =
      identity.protocolVersion === '2025-11-25' &&
      options.task !== undefined &&
      offers(capabilities, 'tasks', 'requests', 'tools', 'call');
    if (!connection.tools.isKnown && (mayNeedTask || (era === 'modern' && connection.isHttp)))
      await fetchList(connection, 'tools');
    const isRequired =
      mayNeedTask && connection.tools.find(tool)?.get('execution')?.get('taskSupport')?.string === 'required';
    return era === 'legacy' && (isRequired || options.task === 'asked')
      ? objectOf(withMember(membersOf(params!), 'task', '{}'))
      : params;
  }

  private request(params: string | undefined): Promise<Reply> {
    const { label, signal, options } = this;
    const onSent = (id: string, t: number): void => {
      if (this.firstId !== undefined) return;
      this.firstId = id;
      options.onSent?.(id, t);
    };
    return this.connection.request(this.method, params, { label, signal, onProgress: options.onProgress, onSent });
  }

  private async rounds(params: string | undefined): Promise<Reply> {
    let next = params;
    let hasVisitedLinks = false;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      this.isBetweenRequests = false;
      const reply = await this.request(next);
      if (
        reply.failed &&
        reply.body.code === URL_ELICITATION_REQUIRED &&
        !hasVisitedLinks &&
        (await this.visitLinks(reply))
      ) {
        hasVisitedLinks = true;
        continue;
      }
      if (reply.failed || reply.body.resultType !== 'input_required') return reply;
      this.isBetweenRequests = true;
      const asked = reply.value().get('inputRequests')?.members;
      const state = reply.value().get('requestState');
      const own = membersOf(params ?? '{}').filter(([key]) => key !== 'inputResponses' && key !== 'requestState');
      const added: Member[] = [
        ...(asked ? [['inputResponses', await this.gather(asked)] as const] : []),
        ...(state ? [['requestState', state.raw] as const] : []),
      ];
      if (added.length === 0)
        throw new Failure(
          'input',
          `${this.label} needs input, but its result has neither inputRequests nor requestState.`,
        );
      if (!asked) await sleep(POLL_MS.least * (round + 1), undefined, { signal: this.signal });
      next = objectOf([...own, ...added]);
    }
    throw new Failure(
      'input',
      `${this.label} still asks for input after ${MAX_ROUNDS} rounds, which is Tapline's limit.`,
    );
  }

  /** True when the user has been to each page that the error names. */
  private async visitLinks(reply: Reply): Promise<boolean> {
    const links = reply.value().get('data')?.get('elicitations')?.items ?? [];
    const answers = await Promise.all(
      links.map((link) => this.connection.inputs.resolve('elicitation/create', link.raw, this.signal, this.label)),
    );
    return (
      answers.length > 0 &&
      answers.every((answer) => 'result' in answer && JsonSpan.of(answer.result).get('action')?.string === 'accept')
    );
  }

  private async gather(asked: JsonSpan[]): Promise<string> {
    const answerOf = async (request: JsonSpan): Promise<Member> => {
      const method = request.get('method')?.string ?? '';
      const answer = await this.connection.inputs.resolve(
        method,
        request.get('params')?.raw ?? '{}',
        this.signal,
        this.label,
      );
      this.signal.throwIfAborted();
      if ('result' in answer) return [request.key!, answer.result];
      throw new Failure('input', `${this.label} needs an answer to ${method}, and got none: ${answer.refusal}.`);
    };
    return objectOf(await Promise.all(asked.map(answerOf)));
  }

  private async follow(created: Task): Promise<Reply> {
    const { connection, options, signal } = this;
    const about = JSON.stringify({ taskId: created.taskId });
    const ask = (method: string, params: string = about): Promise<Reply> =>
      requestAboutTask(connection, created.taskId, method, params, signal);
    const isLegacy = connection.agreement.era === 'legacy';
    const answered = new Set<string>();
    // In 2025-11-25 this request waits for the end, and the task's own requests come while it is open.
    let result: Promise<Reply> | undefined;
    let change = { state: '', at: 0 };
    let hasStalled = false;
    this.isBetweenRequests = true;
    try {
      for (let task: JsonObject = created; ;) {
        const state = JSON.stringify([task.status, task.statusMessage, task.lastUpdatedAt]);
        if (state !== change.state || task.status === 'input_required') change = { state, at: performance.now() };
        hasStalled = performance.now() - change.at > (options.stallMs ?? Infinity);
        if (hasStalled)
          throw new Failure(
            'timeout',
            `The task of ${this.label} has not changed for ${formatDuration(options.stallMs!)}.`,
          );
        options.onTask?.(task);
        if (task.status === 'cancelled')
          throw new Failure('cancelled', `The server cancelled the task of ${this.label}.`);
        if (isLegacy && task.status !== 'working') result ??= ask('tasks/result');

        const pause = sleep(isFinished(task) && !isLegacy ? 0 : pollIntervalOf(task), undefined, { signal });
        const outcome = await Promise.race([pause, ...(result ? [result] : [])]);
        if (outcome) return outcome;
        const reply = await ask('tasks/get');
        if (reply.failed) return reply;
        task = reply.body;
        if (isLegacy) continue;
        if (task.status === 'completed' || task.status === 'failed') return outcomeOfTask(reply);
        const requests = reply.value().get('inputRequests')?.members ?? [];
        const asked = requests.filter(({ key }) => !answered.has(key!) && answered.add(key!));
        if (asked.length === 0) continue;
        const update = await ask(
          'tasks/update',
          objectOf([...membersOf(about), ['inputResponses', await this.gather(asked)]]),
        );
        if (update.failed) return update;
      }
    } catch (error) {
      // Only the user ends a task: by cancelling, by a timeout that they set, or by refusing its question.
      const isUnwanted = signal.aborted || hasStalled || (error instanceof Failure && error.stage === 'input');
      if (isUnwanted && !change.state.startsWith('["cancelled"'))
        await connection.request('tasks/cancel', about).catch(() => {});
      throw error;
    }
  }
}

function pollIntervalOf(task: JsonObject): number {
  const asked = Number(task.pollIntervalMs ?? task.pollInterval) || POLL_MS.usual;
  return Math.min(POLL_MS.most, Math.max(POLL_MS.least, asked));
}

function outcomeOfTask(reply: Reply): Reply {
  const member = reply.body.status === 'failed' ? 'error' : 'result';
  const body = asObject(reply.body[member] ?? { message: asString(reply.body.statusMessage) });
  return { ...reply, failed: member === 'error', body, value: () => reply.value().get(member) ?? reply.value() };
}
