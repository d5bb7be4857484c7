/** The timeline's filter, put to one frame on its way. */
import { COMPARISONS, hasName, parseFilter, type Term, wordsOfFilter } from '../capture/filter.ts';
import { spellingsOf } from '../json/spellings.ts';
import type { Message } from '../protocol/message.ts';

export type Sender = 'client' | 'server';

export interface FrameFacts {
  from: Sender;
  message: Message;
  /** A reply has its request's. */
  method: string;
  tool: string;
  size: number;
  text(): string;
}

export type FrameTest = (frame: FrameFacts) => boolean;

const STATES: Record<string, (message: Message) => boolean> = {
  frame: () => true,
  request: ({ type }) => type === 'request',
  notification: ({ type }) => type === 'notification',
  error: ({ type, body }) => type === 'error' || (type === 'result' && body.isError === true),
  ok: ({ type, body }) => type === 'result' && body.isError !== true,
};

function refuse(term: string): never {
  throw new Error(
    `${term} cannot be known of a frame before it is passed on. Use words, method:, tool:, from:client, from:server, size, or is:${Object.keys(STATES).join(',')}.`,
  );
}

const anyCase = (char: string): string =>
  /[a-z\d]/i.test(char) ? char : `(?:${[char.toLowerCase(), char.toUpperCase()].map(spellingsOf).join('|')})`;

function positiveTest(term: Term): FrameTest {
  switch (term.field) {
    case 'text': {
      const pattern = new RegExp(Array.from(term.text, anyCase).join(''), 'i');
      return ({ text }) => pattern.test(text());
    }
    case 'method':
      return ({ method }) => hasName(term, method);
    case 'tool':
      return ({ tool }) => hasName(term, tool);
    case 'from':
      if (term.values.includes('tapline')) refuse('from:tapline');
      return ({ from }) => term.values.includes(from);
    case 'is': {
      const tests = term.values.map((state) => STATES[state] ?? refuse(`is:${state}`));
      return ({ message }) => tests.some((test) => test(message));
    }
    case 'size':
      return ({ size }) => COMPARISONS[term.comparison](size, term.amount);
    default:
      return refuse(term.field);
  }
}

export function testOf(terms: Term[]): FrameTest {
  const tests = terms.map((term): FrameTest => {
    const test = positiveTest(term);
    return (frame) => test(frame) !== term.negated;
  });
  return (frame) => tests.every((test) => test(frame));
}

export function termsOf(filter: string): Term[] {
  // The timeline passes over an unfinished term while it is typed. Here that would catch every frame.
  const unfinished = wordsOfFilter(filter).find((word) => parseFilter(word).length === 0);
  if (unfinished) throw new Error(`${unfinished} needs a value.`);
  return parseFilter(filter);
}
