/** What a user enters in an elicitation counts as an argument. A model's words and a machine's roots never repeat, so they do not. */
import type { JsonSpan } from '../../../shared/json/span.ts';
import { describeDifferences } from '../../../shared/mock/differences.ts';
import { fits, normalise } from '../../../shared/mock/matching.ts';
import { INVALID_PARAMS } from '../../../shared/protocol/revisions.ts';
import { placeOf } from './misses.ts';
import type { Recording } from './recording.ts';
import type { Ask } from './script.ts';
import { Miss } from './turn.ts';

/** By the key of each question that was put to the client. */
export type Answers = Map<string, JsonSpan>;

export const answersIn = ({ params }: { params: JsonSpan | undefined }): Answers =>
  new Map(params?.get('inputResponses')?.members.map((answer) => [answer.key!, answer]));

function disagreementOf({ questions }: Ask, given: Answers): [recorded: string, sent: string] | undefined {
  return questions
    .filter(({ key, method, answer }) => method === 'elicitation/create' && answer?.get('action') && given.has(key))
    .map(({ key, answer }): [string, string] => [normalise(answer), normalise(given.get(key))])
    .find(([recorded, sent]) => !fits(recorded, sent));
}

export const agrees = (ask: Ask | undefined, given: Answers): boolean =>
  ask !== undefined &&
  (given.size === 0 || ask.questions.some(({ key }) => given.has(key))) &&
  !disagreementOf(ask, given);

export function differentAnswer(recording: Recording, row: number, ask: Ask, given: Answers): Miss {
  const pair = disagreementOf(ask, given);
  const how = pair ? describeDifferences(...pair) : `it asks for ${ask.questions.map(({ key }) => key).join(', ')}`;
  return new Miss(
    INVALID_PARAMS,
    `No recording has this answer to the server's question. The nearest is ${placeOf(recording, row)}: ${how}.`,
  );
}
