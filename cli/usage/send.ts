import type { Command } from 'commander';
import { collect, parseSeconds } from '../../electron/engine/target-flags.ts';
import { exit } from '../output.ts';
import { serverCommand } from './common.ts';

export function declareSend(program: Command, words: string[]): void {
  serverCommand(
    program,
    'send',
    'METHOD ',
    'send any request or notification after the handshake',
    `send resources/read --params '{"uri":"docs://policy"}' -- node server.js`,
  )
    .argument('<method>', 'a JSON-RPC method; with --raw, the whole message')
    .option('--params <json>', 'params as JSON, sent as written')
    .option('--var <name=value>', 'expand params.uri as a URI template; repeatable', collect)
    .option('--raw', 'send the text as it is, and print what comes back')
    .option('--follow <seconds>', 'keep printing notifications for this long', parseSeconds)
    .action(async (method, flags) => exit(await (await import('../send.ts')).send(method, flags, words)));
}
