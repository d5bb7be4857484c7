/** Calling a tool, reading a resource or getting a prompt. */
import * as z from 'zod';
import { clip, formatCount, formatDuration, oneLine } from '../../../shared/format.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import { syntaxProblem } from '../../../shared/json/value.ts';
import { compact } from '../../../shared/json/write.ts';
import { MAX_NESTING } from '../../../shared/limits.ts';
import type { Ask, AskAnswer } from '../../../shared/protocol/asks.ts';
import { callParams } from '../../../shared/protocol/calls.ts';
import { labelsIn } from '../../../shared/secrets/masker.ts';
import { notesOnCall } from '../check/call-notes.ts';
import { Call } from '../client/call.ts';
import type { Reply } from '../client/peer.ts';
import { UsageError } from '../failure.ts';
import { Script } from '../replay/script.ts';
import { clipBytes, fitsOnPage, headingOf, MAX_RESULT_BYTES, pageOfText } from './pages.ts';
import type { Run } from './run.ts';
import { type Answer, type Errand, serverArgument, tool } from './tool.ts';

const METHODS = { tool: 'tools/call', resource: 'resources/read', prompt: 'prompts/get' } as const;
const MAX_QUESTIONS = 3;

function checkedArguments(text: string): string {
  const problem = syntaxProblem(text);
  if (problem) throw new UsageError(`Nothing was sent: arguments_json is not valid JSON. ${problem}`);
  if (JsonSpan.of(text).depth > MAX_NESTING)
    throw new UsageError(
      `Nothing was sent: arguments_json is nested more than ${formatCount(MAX_NESTING)} levels deep.`,
    );
  return compact(text);
}

function outcomeOf({ failed, body }: Reply): string {
  if (failed) return 'a JSON-RPC error';
  return body.isError === true ? 'a tool error' : 'a result';
}

function questionLine(ask: Ask, answer: AskAnswer): string {
  const outcome = 'result' in answer ? `answered ${oneLine(answer.result, 100)}` : 'refused';
  return 'params' in ask
    ? `The server asked for ${ask.kind}, and Tapline ${outcome}. Only the user can set the answer, with ${ask.kind === 'sampling' ? '--sample' : '--elicit'}. It asked: ${oneLine(ask.params, 300)}`
    : '';
}

function noteLines({ connection, masker }: Run, name: string, args: string, result: string | undefined): string[] {
  const definition = connection.tools.find(name);
  if (!definition) return ['The server did not list this tool. If the code has changed, call restart_server.'];
  return notesOnCall(
    JsonSpan.of(masker.json(definition.raw)),
    masker.json(args),
    result ? JsonSpan.of(result) : undefined,
  )
    .filter(({ severity, evidence }) => severity !== 'info' || evidence.length > 0)
    .map(({ title, text, evidence }) => oneLine([`${title}.`, text, ...evidence.map(([, one]) => one)].join(' '), 500));
}

/** The rest of a long reply is read from the capture, since calling again might do the work twice. */
async function firstPage(run: Run, reply: Reply, since: number, heading: string[], errand: Errand): Promise<string> {
  if (run.file.problem) {
    const start = clipBytes(run.masker.json(reply.value().raw), MAX_RESULT_BYTES / 2);
    return `${headingOf([...heading, 'So only the start of the reply can be given. Call restart_server.'])}\n\n${start}`;
  }
  return errand.captures.read(run.file.path, errand.signal, ({ reader }) => {
    const row = new Script(() => reader).rowSent({ id: reply.span().get('id')!.raw, t: since })!;
    const frame = reader.timeline.rows.last.get(row);
    const how = `call read_frame with this capture, frame ${frame} and either a pointer or`;
    return pageOfText(
      [...heading, `This is the start of its frame, number ${frame}.`],
      reader.message(frame).raw,
      0,
      how,
    );
  });
}

export const call = tool(
  'call_server',
  {
    title: 'Call a server',
    description:
      "Call one of a server's tools, read one of its resources or get one of its prompts, and return the reply's JSON exactly as it was written. The call is real, and may change or delete data. Starts the server if it is not running, but does not pick up changed code: restart_server does that. Invalid arguments are sent too.",
    input: {
      server: serverArgument,
      kind: z.enum(['tool', 'resource', 'prompt']).optional().describe('What name names. The default is tool.'),
      name: z.string().describe("The tool's or prompt's name, or the resource's URI."),
      arguments_json: z
        .string({ error: 'Write the arguments as JSON inside a string, so that no number is rounded' })
        .optional()
        .describe('The arguments as JSON text, such as {"id":9007199254740993,"ratio":1.0}. Sent as written.'),
    },
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
  },
  async ({ server, kind = 'tool', name, arguments_json: written = '' }, errand): Promise<Answer> => {
    const args = checkedArguments(written.trim() || '{}');
    if (kind === 'resource' && args !== '{}')
      throw new UsageError('Nothing was sent: a resource takes no arguments. Fill in its URI, and pass that as name.');
    const params = kind === 'resource' ? JSON.stringify({ uri: name }) : callParams(name, args);
    // Once on record, a replay would send the secret itself, wherever the agent had put it.
    if (labelsIn(params).length > 0)
      throw new UsageError(
        'Nothing was sent: [masked:…] stands for a secret, which you cannot send. Use another value.',
      );
    const { signal } = errand;
    return errand.reach.get(server).use(signal, async (run, news) => {
      const { connection, masker, recorder } = run;
      const method = METHODS[kind];
      const label = kind === 'tool' ? `${method} ${name}` : method;
      const questions: string[] = [];
      const hear = (ask: Ask, answer: AskAnswer): void => {
        if ((ask.during ?? label) === label && questions.length < MAX_QUESTIONS)
          questions.push(questionLine(ask, answer));
      };
      const since = recorder.now();
      run.hearers.add(hear);
      const reply = await new Call(connection, method, params, {
        signal,
        task: 'required',
        stallMs: connection.timeoutMs,
        onProgress: () => errand.progress('The server reports progress.'),
        onTask: () => errand.progress('The server is working on a task.'),
      })
        .run()
        .finally(() => run.hearers.delete(hear));
      const json = masker.json(reply.value().raw);
      const outcome = outcomeOf(reply);
      const isError = outcome !== 'a result';
      const heading = [
        `${clip(masker.text(label), 200)} gave ${outcome} in ${formatDuration(recorder.now() - since)}. Capture ${run.capture}`,
        news,
        run.file.problem ?? '',
        reply.flaw ? `The reply is not valid JSON-RPC. ${masker.text(reply.flaw)}` : '',
        isError ? 'For what the server logged, call query_capture with the filter is:stderr.' : '',
        ...(kind === 'tool' ? noteLines(run, name, args, reply.failed ? undefined : json) : []),
        ...questions,
      ];
      const text = fitsOnPage(heading, json)
        ? pageOfText(heading, json)
        : await firstPage(run, reply, since, heading, errand);
      return { text, isError };
    });
  },
);
