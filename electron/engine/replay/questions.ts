/** What a server asked of its client in a capture, and what it was told, in either era. */
import type { JsonSpan } from '../../../shared/json/span.ts';
import { objectOf } from '../../../shared/json/write.ts';
import type { Resolution } from '../client/inputs.ts';
import type { Script } from './script.ts';

export interface Question {
  method: string;
  /** Its params, without what differs from run to run or between the eras. */
  gist: string;
  t: number;
  answer?: Resolution;
}

const ASKS = /^(?:elicitation\/create|sampling\/createMessage|roots\/list)$/;
const INCIDENTAL = /^(?:_meta|task|elicitationId|mode)$/;

export function gistOf(params: JsonSpan | undefined): string {
  return objectOf(
    (params?.members ?? []).filter(({ key }) => !INCIDENTAL.test(key!)).map(({ key, raw }) => [key!, raw]),
  );
}

function answerIn(reply: JsonSpan | undefined): Resolution | undefined {
  const [result, error] = [reply?.get('result'), reply?.get('error')];
  if (result)
    return { result: objectOf(result.members.filter(({ key }) => key !== '_meta').map(({ key, raw }) => [key!, raw])) };
  return error && { refusal: error.get('message')?.string ?? '', code: Number(error.get('code')?.raw) || undefined };
}

/** `rows` are the requests of one call, of both sides, in order. */
export function questionsIn(script: Script, rows: number[]): Question[] {
  const table = script.reader.timeline.rows;
  const questions: Question[] = [];
  /** By the key of an input request, or by the id of the client's task. */
  const awaited = new Map<string | undefined, Question>();
  for (const row of rows) {
    const [method, t] = [table.methodOf(row), table.startOf(row)];
    const params = script.requestOf(row).get('params');
    const reply = script.replyOf(row);
    if (table.sideOf(row) === 'client') {
      for (const { key, raw } of params?.get('inputResponses')?.members ?? []) {
        const question = awaited.get(key);
        if (question) question.answer = { result: raw };
      }
      for (const asked of reply?.get('result')?.get('inputRequests')?.members ?? []) {
        // Each poll of a task repeats what it is waiting for.
        if (method === 'tasks/get' && awaited.has(asked.key)) continue;
        const question = { method: asked.get('method')?.string ?? '', gist: gistOf(asked.get('params')), t };
        questions.push(question);
        awaited.set(asked.key, question);
      }
    } else if (ASKS.test(method)) {
      const taskId = reply?.get('result')?.get('task')?.get('taskId')?.string;
      const question = { method, gist: gistOf(params), t, answer: taskId === undefined ? answerIn(reply) : undefined };
      questions.push(question);
      if (taskId !== undefined) awaited.set(taskId, question);
    } else if (method === 'tasks/result') {
      const question = awaited.get(params?.get('taskId')?.string);
      if (question) question.answer = answerIn(reply);
    }
  }
  return questions;
}

export const questionsOf = (script: Script, row: number): Question[] => {
  const nested = script.requestsUnder(row);
  return nested.length === 0 ? [] : questionsIn(script, [row, ...nested]);
};
