/** Answers a server's questions from flags, then from a terminal. With neither it refuses at once, and never waits. */
import { UsageError } from '../electron/engine/failure.ts';
import { clip } from '../shared/format.ts';
import { JsonSpan } from '../shared/json/span.ts';
import { syntaxProblem } from '../shared/json/value.ts';
import { compact, membersOf, objectOf } from '../shared/json/write.ts';
import {
  type Ask,
  type AskAnswer,
  type Asker,
  defaultsOf,
  elicitResult,
  sampledText,
  urlOfElicitation,
  YES,
} from '../shared/protocol/asks.ts';
import { warn } from './output.ts';

export interface AnswerFlags {
  elicit?: string[];
  sample?: string[];
  login?: boolean;
  allowPrivate?: boolean;
}

const isAction = (text: string): text is 'accept' | 'decline' | 'cancel' => /^(?:accept|decline|cancel)$/.test(text);
const isObjectText = (text: string): boolean => text.trimStart().startsWith('{') && !syntaxProblem(text);

function elicited(given: string, params: string): AskAnswer {
  if (given === 'decline' || given === 'cancel') return elicitResult(given);
  if (urlOfElicitation(params) !== undefined) return elicitResult('accept');
  const content = given === 'accept' ? [] : membersOf(compact(given));
  return elicitResult(
    'accept',
    objectOf([...content, ...defaultsOf(params).filter(([key]) => !content.some(([name]) => name === key))]),
  );
}

function sampled(given: string): AskAnswer {
  return isObjectText(given) && JsonSpan.of(given).get('role') ? { result: compact(given) } : sampledText(given);
}

/** Each answer is used once, in order, and the last one serves all later questions. */
const nextOf = (answers: string[]): string | undefined => (answers.length > 1 ? answers.shift() : answers[0]);

function unanswered(ask: Ask): AskAnswer {
  switch (ask.kind) {
    case 'elicitation':
      warn(
        `The server asks: ${clip(JsonSpan.of(ask.params).get('message')?.string ?? '', 300)}\nNobody answered, so Tapline cancelled it. Give an answer with --elicit.`,
      );
      return elicitResult('cancel');
    case 'sampling':
      warn('The server asks for sampling. Nobody answered, so Tapline refused it. Give an answer with --sample.');
      return { refusal: 'No answer was given' };
    case 'login':
      return {
        refusal: `It needs a sign-in at ${ask.issuer}, and there is no terminal to wait in. Add --login, use --grant client_credentials, or pass a token with --header.`,
      };
    default:
      warn('To allow that, add --allow-private.');
      return { refusal: 'Not allowed' };
  }
}

export function terminalAsker(flags: AnswerFlags, timeoutMs: number): Asker {
  const elicit = [...(flags.elicit ?? [])];
  const sample = [...(flags.sample ?? [])];
  if (!elicit.every((answer) => isAction(answer) || isObjectText(answer)))
    throw new UsageError('--elicit takes accept, decline, cancel, or a JSON object with the content.');
  const hasTerminal = process.stdin.isTTY && process.stderr.isTTY;
  let turn: Promise<unknown> = Promise.resolve();

  return async (ask, signal) => {
    const link = ask.kind === 'elicitation' ? urlOfElicitation(ask.params) : undefined;
    if (link) warn(`The server asks you to visit ${link}`);
    if (ask.kind === 'elicitation' && elicit.length > 0) return elicited(nextOf(elicit)!, ask.params);
    if (ask.kind === 'sampling' && sample.length > 0) return sampled(nextOf(sample)!);
    if (ask.kind === 'confirm' && flags.allowPrivate) return YES;
    if (ask.kind === 'login') {
      if (!hasTerminal && !flags.login && !process.env.BROWSER) return unanswered(ask);
      warn(`Sign in at ${ask.issuer}. If no browser opens, visit:\n${ask.url}`);
      (await import('./open-link.ts')).openLink(ask.url);
      return YES;
    }
    if (!hasTerminal) return unanswered(ask);
    const answer = turn.then(async () => (await import('./prompts.ts')).prompt(ask, signal, timeoutMs));
    turn = answer;
    return (await answer) ?? unanswered(ask);
  };
}
