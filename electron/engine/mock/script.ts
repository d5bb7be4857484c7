/** One recorded call as the steps that its server took, in a form that fits either era. */
import { JsonSpan } from '../../../shared/json/span.ts';
import { envelope, withChanged, withoutMeta } from '../../../shared/mock/edit.ts';
import { modernResult } from '../../../shared/mock/eras.ts';
import { type Era, META } from '../../../shared/protocol/revisions.ts';
import { eraAt, requestAt } from '../capture/recorded-calls.ts';
import type { Recording } from './recording.ts';

export interface Question {
  key: string;
  method: string;
  /** A whole request in the legacy era; its method and params in the modern one. */
  text: string;
  answer?: JsonSpan;
}

interface Sent {
  entry: number;
  t: number;
  /** The whole message. */
  text: string;
}

export interface Ask extends Sent {
  kind: 'ask';
  /** Whether `text` is an `input_required` result. */
  isRound: boolean;
  questions: Question[];
  answeredAt: number;
}

export type Step =
  | Ask
  | (Sent & { kind: 'notice'; method: string })
  | (Sent & { kind: 'task'; taskId: string })
  | (Sent & { kind: 'poll'; latency: number })
  | (Sent & { kind: 'end' });

/** What a server may ask, with the capability that a client needs for it. */
export const CAPABILITY_FOR: Record<string, string> = {
  'elicitation/create': 'elicitation',
  'sampling/createMessage': 'sampling',
  'roots/list': 'roots',
};

export class Script {
  readonly era: Era;
  readonly method: string;
  /** An end comes last. A call that got no reply has none. */
  readonly steps: Step[] = [];
  private end: Step | undefined;
  private readonly unanswered = new Map<string, [Ask, Question]>();
  private readonly askedInTask = new Set<string>();

  constructor(
    private readonly recording: Recording,
    readonly row: number,
  ) {
    const { rows, reader, followers } = recording;
    const first = rows.first.get(row);
    this.method = rows.methodOf(row);
    this.era = eraAt(reader, row);
    for (const entry of [first, ...(followers.get(row) ?? [])]) {
      const own = rows.entries.row.get(entry);
      if (rows.kindOf(own) !== 'request')
        this.steps.push({ ...this.sent(entry), kind: 'notice', method: rows.methodOf(own) });
      else if (rows.sideOf(own) === 'server') this.addServerRequest(own);
      else this.addClientRequest(own);
    }
    this.steps.sort((a, b) => a.entry - b.entry);
    if (this.end) this.steps.push(this.end);
  }

  get asks(): Ask[] {
    return this.steps.filter((step) => step.kind === 'ask');
  }

  private sent(entry: number): Sent {
    return { entry, t: this.recording.rows.entries.time.get(entry), text: this.recording.reader.message(entry).raw };
  }

  private addServerRequest(row: number): void {
    const method = this.recording.rows.methodOf(row);
    if (!Object.hasOwn(CAPABILITY_FOR, method)) return;
    const asked = this.sent(this.recording.rows.first.get(row));
    const entry = this.recording.replyOf(row);
    const reply = entry === undefined ? undefined : this.sent(entry);
    const answer = reply && JsonSpan.of(reply.text).get('result');
    const questions = [{ key: CAPABILITY_FOR[method]!, method, text: asked.text, answer }];
    this.steps.push({ ...asked, kind: 'ask', isRound: false, questions, answeredAt: (reply ?? asked).t });
  }

  private addClientRequest(row: number): void {
    const { rows, reader } = this.recording;
    const responses = row === this.row ? undefined : requestAt(reader, row).get('params')?.get('inputResponses');
    for (const answer of responses?.members ?? []) {
      const [ask, question] = this.unanswered.get(answer.key!) ?? [];
      if (ask && question) [ask.answeredAt, question.answer] = [rows.startOf(row), answer];
    }
    const entry = this.recording.replyOf(row);
    if (entry === undefined) return;
    const [method, reply] = [rows.methodOf(row), this.sent(entry)];
    const result = JsonSpan.of(reply.text).get('result');
    if (method === this.method) this.addReply(reply, result);
    else if (method === 'tasks/get' && result) this.addPoll(reply, result, reply.t - rows.startOf(row));
    else if (method === 'tasks/result') this.end = { ...reply, kind: 'end' };
  }

  private addReply(reply: Sent, result: JsonSpan | undefined): void {
    const type = result?.get('resultType')?.string;
    const taskId = (type === 'task' ? result : result?.get('task'))?.get('taskId')?.string;
    if (type === 'input_required') this.addAsk(reply, true, result!.get('inputRequests')?.members ?? []);
    else if (taskId === undefined) this.end = { ...reply, kind: 'end' };
    else this.steps.push({ ...reply, kind: 'task', taskId });
  }

  /** In the modern era a task's state also holds its questions and its outcome. */
  private addPoll(reply: Sent, task: JsonSpan, latency: number): void {
    this.steps.push({ ...reply, kind: 'poll', latency });
    const fresh = (task.get('inputRequests')?.members ?? []).filter(({ key }) => !this.askedInTask.has(key!));
    for (const { key } of fresh) this.askedInTask.add(key!);
    if (fresh.length > 0) this.addAsk(reply, false, fresh);
    const [result, error] = [task.get('result')?.raw, task.get('error')?.raw];
    if (result ?? error)
      this.end = {
        ...reply,
        kind: 'end',
        text: envelope({ result: result && modernResult(this.method, result), error }),
      };
  }

  private addAsk(reply: Sent, isRound: boolean, requests: JsonSpan[]): void {
    const questions = requests.map((one) => ({
      key: one.key!,
      method: one.get('method')?.string ?? '',
      text: one.raw,
    }));
    const ask: Ask = { ...reply, kind: 'ask', isRound, questions, answeredAt: reply.t };
    for (const question of questions) this.unanswered.set(question.key, [ask, question]);
    this.steps.push(ask);
  }
}

/** For a client that knows of no task. */
export const outsideTask = (message: string, member: 'params' | 'result'): string =>
  withChanged(message, member, (value) => withoutMeta(value, META.relatedTask));
