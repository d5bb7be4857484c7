import { UsageError } from '../electron/engine/arguments.ts';
import type { Connection } from '../electron/engine/client/connection.ts';
import { fetchList } from '../electron/engine/client/lists.ts';
import { clip } from '../shared/format.ts';
import { membersOf, objectOf, withMember } from '../shared/json/write.ts';
import { type Field, fieldsOf } from '../shared/schema/fields.ts';
import { jsonOfPair } from '../shared/schema/pairs.ts';
import { splitAssignment } from '../shared/servers/command-line.ts';
import { type ExitCode, warn } from './output.ts';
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
  const { pages, failure } = await fetchList(connection, 'tools');
  if (failure?.stage === 'exit') throw failure;
  const tools = pages.flatMap((page) => page.span().get('result')?.get('tools')?.items ?? []);
  const tool = tools.find((one) => one.get('name')?.string === name);
  if (!tool) {
    const known = clip(tools.map((one) => one.get('name')?.string).join(', '), 400);
    warn(
      `${failure?.message ?? `The server lists no tool named ${name}; it has ${known || 'none'}.`} Calling it all the same.`,
    );
  }
  return fieldsOf(tool?.get('inputSchema'));
}

export async function call(
  tool: string,
  pairWords: string[],
  flags: SessionFlags & { args?: string },
  words: string[],
): Promise<ExitCode> {
  const pairs = pairWords.map(parsePair);
  const given = jsonOfFlag('--args', flags.args ?? '{}');
  if (pairs.length > 0 && !given.startsWith('{'))
    throw new UsageError('key=value can only add to --args that are an object.');
  const repeated = pairs.find(([key], index) => pairs.findIndex(([other]) => other === key) < index);
  if (repeated) throw new UsageError(`${repeated[0]} is given twice. For a list, write ${repeated[0]}='["a","b"]'.`);

  return withServer(flags, words, async (connection) => {
    let json = given;
    if (pairs.length > 0) {
      const fields = await fieldsOfTool(connection, tool);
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
    return printReply(await connection.callTool(tool, json, progressPrinter()), flags.json ? 'json' : 'tool');
  });
}
