import type { Command } from 'commander';
import { exit } from '../output.ts';
import { serverCommand } from './common.ts';

export function declareCall(program: Command, words: string[]): void {
  serverCommand(
    program,
    'call',
    'TOOL [key=value…] ',
    'call a tool',
    'call get-sum a=2 b=3 -- npx -y @modelcontextprotocol/server-everything',
    `call search --args '{"tags":["a"]}' --json -- python server.py`,
  )
    .argument('<tool>', "the tool's name")
    .argument('[key=value...]', "arguments; each takes its type from the tool's schema")
    .option('--args <json>', 'arguments as JSON, sent as written; key=value adds to them')
    .option('--task', 'ask a server of 2025-11-25 to run the call as a task')
    .action(async (tool, pairs, flags) => exit(await (await import('../call.ts')).call(tool, pairs, flags, words)));
}
