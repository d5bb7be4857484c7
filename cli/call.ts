import { Call } from '../electron/engine/client/call.ts';
import type { Connection } from '../electron/engine/client/connection.ts';
import { fetchList } from '../electron/engine/client/lists.ts';
import { UsageError } from '../electron/engine/failure.ts';
import { clip } from '../shared/format.ts';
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

async function fieldsOfTool(connection: Connection, name: string): Promise<Field[]> {
  const { failure } = await fetchList(connection, 'tools');
  if (failure && failure.stage !== 'list') throw failure;
  const tool = connection.tools.find(name);
  if (!tool)
    warn(
      `${failure?.message ?? `The server lists no tool named ${name}; it has ${clip(connection.tools.names.join(', '), 400) || 'none'}.`} Calling it all the same.`,
    );
  return fieldsOf(tool?.get('inputSchema'));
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
  const pairs = pairWords.map(parsePair);
  const given = jsonOfFlag('--args', flags.args ?? '{}');
  if (pairs.length > 0 && !given.startsWith('{'))
    throw new UsageError('key=value can only add to --args that are an object.');
  const repeated = pairs.find(([key], index) => pairs.findIndex(([other]) => other === key) < index);
  if (repeated) throw new UsageError(`${repeated[0]} is given twice. For a list, write ${repeated[0]}='["a","b"]'.`);

  const run = async (connection: Connection, signal: AbortSignal): Promise<ExitCode> => {
    let json = given;
    const fields = await fieldsOfTool(connection, tool);
    if (pairs.length > 0) {
      const typed = (key: string, text: string): string =>
        jsonOfPair(
          key,
          text,
          fields.find(({ name }) => name === key),
        );
      json = objectOf(
        pairs.reduce((members, [key, text]) => withMember(members, key, typed(key, text)), membersOf(given)),
      );
    }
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
    const definition = connection.tools.find(tool);
    if (definition?.get('outputSchema') && !reply.failed) {
      const notes = (await import('../electron/engine/checks.ts')).notesOnCall(definition, json, reply.value());
      for (const { title, text, evidence } of notes.filter(({ severity }) => severity === 'error'))
        printDiagnosis({ message: `${title}. ${text}`, evidence });
    }
    return code;
  };
  return withServer(flags, words, { run });
}
