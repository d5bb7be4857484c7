/** Asks the user in the terminal. */
import readline from 'node:readline/promises';
import { messageOf, oneLine } from '../shared/format.ts';
import { JsonSpan } from '../shared/json/span.ts';
import { type Member, objectOf } from '../shared/json/write.ts';
import {
  type Ask,
  type AskAnswer,
  conversationOf,
  elicitResult,
  sampledText,
  urlOfElicitation,
  YES,
} from '../shared/protocol/asks.ts';
import { type Field, fieldsOf } from '../shared/schema/fields.ts';
import { jsonOfPair } from '../shared/schema/pairs.ts';
import { warn } from './output.ts';

type Question = (text: string) => Promise<string>;

async function askField(question: Question, field: Field): Promise<Member[]> {
  const { name, options, types, required, defaultJson, description } = field;
  const kind = options.map(({ json }) => json).join(' | ') || types.join(' or ');
  for (;;) {
    const typed = await question(
      `${name} (${[description, kind, required && 'required', defaultJson && `default ${defaultJson}`].filter(Boolean).join('; ')}): `,
    );
    try {
      const json = typed ? jsonOfPair(name, typed, field) : defaultJson;
      return json ? [[name, json]] : [];
    } catch (error) {
      warn(messageOf(error).replace(/ To send it.*/, ''));
    }
  }
}

async function converse(ask: Exclude<Ask, { kind: 'login' }>, question: Question): Promise<AskAnswer> {
  if (ask.kind === 'confirm')
    return /^y/i.test(await question(`${ask.question} [y/N] `)) ? YES : { refusal: 'Not allowed' };
  if (ask.kind === 'sampling') {
    warn(
      `The server asks a model:\n${conversationOf(ask.params)
        .map(([role, text]) => `  ${role}: ${text}`)
        .join('\n')}`,
    );
    const text = await question('Your reply, or nothing to refuse: ');
    return text ? sampledText(text) : { refusal: 'The user refused' };
  }
  const params = JsonSpan.of(ask.params);
  warn(`The server asks: ${params.get('message')?.string ?? ''}`);
  const choice = await question('Accept, decline or cancel? [A/d/c] ');
  if (/^[dc]/i.test(choice)) return elicitResult(/^d/i.test(choice) ? 'decline' : 'cancel');
  if (urlOfElicitation(ask.params) !== undefined) return elicitResult('accept');
  const content: Member[] = [];
  for (const field of fieldsOf(params.get('requestedSchema'))) content.push(...(await askField(question, field)));
  return elicitResult('accept', objectOf(content));
}

/** Undefined when nobody answers in time, or the input ends. */
export async function prompt(
  ask: Exclude<Ask, { kind: 'login' }>,
  withdrawn: AbortSignal,
  timeoutMs: number,
): Promise<AskAnswer | undefined> {
  const terminal = readline.createInterface({ input: process.stdin, output: process.stderr });
  const gone = new AbortController();
  terminal.on('close', () => gone.abort()).on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  const question: Question = async (text) => {
    const timer = setTimeout(() => gone.abort(), timeoutMs);
    return (
      await terminal
        .question(oneLine(text, 600), { signal: AbortSignal.any([withdrawn, gone.signal]) })
        .finally(() => clearTimeout(timer))
    ).trim();
  };
  return converse(ask, question)
    .catch(() => undefined)
    .finally(() => terminal.close());
}
