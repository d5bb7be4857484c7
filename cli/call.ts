import { Call } from '../electron/engine/client/call.ts';
import type { Connection } from '../electron/engine/client/connection.ts';
import { fetchList } from '../electron/engine/client/lists.ts';
import { UsageError } from '../electron/engine/failure.ts';
import { clip } from '../shared/format.ts';
import type { JsonSpan } from '../shared/json/span.ts';
import { asString, type JsonObject } from '../shared/json/value.ts';
import { membersOf, objectOf, withMember } from '../shared/json/write.ts';
import { callParams } from '../shared/protocol/calls.ts';
import { type Field, fieldsOf } from '../shared/schema/fields.ts';
import { jsonOfPair } from '../shared/schema/pairs.ts';
import { splitAssignment } from '../shared/servers/command-line.ts';
import { type ExitCode, printDiagnosis, status, warn } from './output.ts';
import { jsonOfFlag, printReply, progressPrinter } from './reply.ts';
import { type SessionFlags, withServer } from './session.ts';

function parsePair(word: string): [string, string] {
  const pair = splitAssignment(word);
  if (pair) return pair;
  throw new UsageError(
    `${JSON.stringify(word)} is not key=value. If it starts the server's command, put -- before it.`,
  );
}

/** Refuses bad arguments before a server is started. Each key=value then takes its type from the tool's definition. */
export function parseArguments(pairWords: string[], args: string = '{}'): (definition?: JsonSpan) => string {
  const pairs = pairWords.map(parsePair);
  const given = jsonOfFlag('--args', args);
  if (pairs.length === 0) return () => given;
  if (!given.startsWith('{')) throw new UsageError('key=value can only add to --args that are an object.');
  const repeated = pairs.find(([key], index) => pairs.findIndex(([other]) => other === key) < index);
  if (repeated) throw new UsageError(`${repeated[0]} is given twice. For a list, write ${repeated[0]}='["a","b"]'.`);
  return (definition) => {
    const fields = fieldsOf(definition?.get('inputSchema'));
    const fieldNamed = (key: string): Field | undefined => fields.find(({ name }) => name === key);
    return objectOf(
      pairs.reduce(
        (members, [key, text]) => withMember(members, key, jsonOfPair(key, text, fieldNamed(key))),
        membersOf(given),
      ),
    );
  };
}

/** Lists the tools, and gives this one's definition or the reason why there is none. */
export async function findTool(
  connection: Connection,
  name: string,
): Promise<{ definition?: JsonSpan; problem?: string }> {
  const { failure } = await fetchList(connection, 'tools');
  if (failure && failure.stage !== 'list') throw failure;
  const definition = connection.tools.find(name);
  if (definition) return { definition };
  const names = clip(connection.tools.names.join(', '), 400) || 'none';
  return { problem: failure?.message ?? `The server lists no tool named ${name}; it has ${names}.` };
}

function taskPrinter(): (task: JsonObject) => void {
  let printed = '';
  return ({ taskId, status: state, statusMessage }) => {
    const line = `task ${taskId} ${state} ${asString(statusMessage) ?? ''}`.trim();
    if (line !== printed) status((printed = line));
  };
}

export async function call(
  tool: string,
  pairWords: string[],
  flags: SessionFlags & { args?: string; task?: boolean },
  words: string[],
): Promise<ExitCode> {
  const argumentsFor = parseArguments(pairWords, flags.args);

  const run = async (connection: Connection, signal: AbortSignal): Promise<ExitCode> => {
    const { definition, problem } = await findTool(connection, tool);
    if (problem) warn(`${problem} Calling it all the same.`);
    const json = argumentsFor(definition);
    const params = callParams(tool, json);
    const stallMs = flags.timeout && flags.timeout * 1000;
    const options = {
      task: flags.task ? 'asked' : 'required',
      stallMs,
      signal,
      onProgress: progressPrinter(),
      onTask: taskPrinter(),
    } as const;
    const reply = await new Call(connection, 'tools/call', params, options).run();
    const code = printReply(reply, flags.json ? 'json' : 'tool');
    if (definition?.get('outputSchema') && !reply.failed) {
      const notes = (await import('../electron/engine/check/call-notes.ts')).notesOnCall(
        definition,
        json,
        reply.value(),
      );
      for (const { title, text, evidence } of notes.filter(({ severity }) => severity === 'error'))
        printDiagnosis({ message: `${title}. ${text}`, evidence });
    }
    return code;
  };
  return withServer(flags, words, { run });
}
