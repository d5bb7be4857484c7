import type { Command } from 'commander';
import { addTargetFlags, collect } from '../../electron/engine/target-flags.ts';
import { exit } from '../output.ts';
import { examples, TARGET_HELP } from './common.ts';

export function declareMcp(program: Command, words: string[]): void {
  const command = addTargetFlags(
    program
      .command('mcp')
      .usage('[options] [TARGET]')
      .description('be an MCP server on stdio, so that a coding agent can debug the server that it is writing'),
  );
  const server = command.options.find(({ long }) => long === '--server')!.argParser<string[]>(collect);
  server.description += '; repeatable';
  command
    .option('--captures <path>', 'a capture, or a folder of them, that the agent may also read; repeatable', collect)
    .option('--allow-writes', 'let a replay call tools that are not read-only')
    .option('--elicit <answer>', "the answer to a server's elicitation (default: cancel); repeatable", collect)
    .option('--sample <answer>', "the answer to a server's sampling (default: a refusal); repeatable", collect)
    .option('--login', 'open a browser when a server needs a sign-in')
    .addHelpText(
      'after',
      `${TARGET_HELP}\nWithout one, the agent reaches the saved servers that you have approved.\n${examples('mcp -- node server.js', 'mcp --server shop --server billing --captures test/captures')}`,
    )
    .action(async (flags) => exit(await (await import('../mcp.ts')).mcp(flags, words)));
}
