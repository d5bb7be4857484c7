/** What is wrong with one reply, given the arguments that it answers. */
import { childPointer } from '../json/pointer.ts';
import { JsonSpan } from '../json/span.ts';
import type { ProbeRule } from '../rules/probe/rules.ts';
import type { Validate } from '../rules/rule.ts';
import type { Violation } from '../schema/validate.ts';
import { leniencyIn } from './leniency.ts';
import { runtimeErrorIn, textsIn, traceIn } from './traces.ts';

export interface Symptom {
  rule: ProbeRule;
  /** The same for each symptom of one fault in one tool. */
  key: string;
  message: string;
  pointer?: string;
  evidence?: string;
}

export interface Exchange {
  inputSchema: string;
  outputSchema?: string;
  args: string;
  /** `result` or `error`, as JSON text. */
  reply: string;
  failed: boolean;
}

export interface Judgement {
  symptoms: Symptom[];
  /** Why the validator could not say. */
  unchecked?: string;
}

const MAX_EVIDENCE = 50_000;

const anyItem = (pointer: string): string => pointer.replace(/\/\d+(?=\/|$)/g, '/*');

/** A missing member is reported on its parent. */
function pointerOf({ pointer, keyword, message }: Violation): string {
  const name = keyword === 'required' ? /"(.*)"/s.exec(message)?.[1] : undefined;
  return name === undefined ? pointer : childPointer(pointer, name);
}

function ofAcceptance(violations: Violation[], exchange: Exchange, said: string, validate: Validate): Symptom[] {
  const isRefusal = /^\W*(?:error|invalid|validation (?:error|failed))\b/i.test(said);
  // A value that breaks its type breaks its enum too, and a bad format its union.
  const firsts = violations.filter(
    (one, index) => violations.findIndex((other) => pointerOf(other) === pointerOf(one)) === index,
  );
  return firsts.map((first): Symptom => {
    const violation =
      violations.find(({ pointer, keyword }) => pointer === first.pointer && keyword === 'format') ?? first;
    const pointer = pointerOf(violation);
    const own = { pointer, evidence: said };
    if (isRefusal)
      return {
        rule: 'unflagged-error',
        key: '',
        message: 'The result reads like an error, but isError is not set.',
        ...own,
      };
    const leniency = leniencyIn(violation, exchange.inputSchema, exchange.args, validate);
    if (leniency)
      return { rule: 'lenient-input', key: leniency, message: `${leniency}. ${violation.message}`, pointer };
    const message = `The call succeeded, though its arguments break inputSchema. ${violation.message}`;
    return { rule: 'invalid-accepted', key: anyItem(pointer), message, ...own };
  });
}

function ofOutput(schema: string, structured: JsonSpan | undefined, validate: Validate): Judgement {
  const rule = 'output-mismatch';
  if (!structured)
    return {
      symptoms: [
        {
          rule,
          key: 'missing',
          message: 'The tool declares an outputSchema, but the result has no structuredContent.',
        },
      ],
    };
  const { violations, unchecked } = validate(schema, structured.raw);
  const symptoms = violations.slice(0, 1).map((violation): Symptom => ({
    rule,
    key: anyItem(pointerOf(violation)),
    message: `structuredContent${violation.pointer} breaks outputSchema. ${violation.message}`,
    evidence: structured.raw.slice(0, MAX_EVIDENCE),
  }));
  return { symptoms, unchecked };
}

function ofText(text: string, sent: string, isError: boolean, evidence: string): Symptom[] {
  const trace = traceIn(text, sent);
  if (trace) {
    const message = `The ${isError ? 'error' : 'result'} holds a ${trace.runtime} stack trace.`;
    return [
      {
        rule: isError ? 'stack-trace' : 'stack-trace-in-result',
        key: trace.frame,
        message,
        evidence: evidence.includes(trace.frame) ? evidence : trace.frame,
      },
    ];
  }
  if (!isError) return [];
  if (/Output validation error/.test(text))
    return [
      {
        rule: 'output-refused',
        key: '',
        message: 'The handler returned a result that breaks outputSchema, and the SDK sent an error in its place.',
        evidence,
      },
    ];
  const thrown = runtimeErrorIn(text, sent);
  return thrown
    ? [
        {
          rule: 'unhandled-exception',
          key: thrown.replace(/'\w+'|undefined|null/g, ''),
          message: 'The handler threw an exception that it did not expect.',
          evidence,
        },
      ]
    : [];
}

/** A client refuses the whole result for any of these. */
function flawIn(reply: JsonSpan): string | undefined {
  if (reply.type !== 'object') return 'The result is not an object.';
  const content = reply.get('content');
  if (!content) return undefined;
  if (content.type !== 'array') return "The result's content is not a list.";
  for (const block of content.children()) {
    const type = block.get('type')?.string;
    if (type === undefined) return 'A block of the content has no type.';
    if (type === 'text' && block.get('text')?.type !== 'string') return 'The text of a text block is not a string.';
  }
  return undefined;
}

export function judge(exchange: Exchange, validate: Validate): Judgement {
  const { inputSchema, outputSchema, args, failed } = exchange;
  const reply = JsonSpan.of(exchange.reply);
  const isError = failed || reply.get('isError')?.raw === 'true';
  const said = ((reply.get('content')?.items[0]?.get('text') ?? reply.get('message'))?.string ?? '').slice(
    0,
    MAX_EVIDENCE,
  );
  const symptoms = ofText(textsIn(reply.raw), textsIn(args), isError, said);
  const flaw = failed ? undefined : flawIn(reply);
  if (flaw)
    symptoms.push({ rule: 'broken-reply', key: flaw, message: flaw, evidence: reply.raw.slice(0, MAX_EVIDENCE) });
  if (isError || flaw) return { symptoms };
  const input = validate(inputSchema, args);
  const output =
    outputSchema === undefined ? undefined : ofOutput(outputSchema, reply.get('structuredContent'), validate);
  return {
    symptoms: [...symptoms, ...ofAcceptance(input.violations, exchange, said, validate), ...(output?.symptoms ?? [])],
    unchecked: input.unchecked ?? output?.unchecked,
  };
}
