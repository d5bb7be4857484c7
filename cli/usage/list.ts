import type { Command } from 'commander';
import { exit } from '../output.ts';
import { serverCommand } from './common.ts';

export function declareList(program: Command, words: string[]): void {
  serverCommand(
    program,
    'list',
    '',
    "print a server's identity, capabilities and whole catalog",
    'list -- npx -y @modelcontextprotocol/server-everything',
    `list --json --url https://example.com/mcp --header 'X-Api-Key: …'`,
  )
    .allowExcessArguments()
    .action(async (flags, { args }: Command) => exit(await (await import('../list.ts')).list(flags, words, args)));
}
