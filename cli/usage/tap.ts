import type { Command } from 'commander';
import { collect } from '../../electron/engine/target-flags.ts';
import { parsePort, examples, TARGET_HELP } from './common.ts';

const EXIT_HELP = `
A fault's EFFECT is delay=2s, error=CODE:"MESSAGE", tool-error="MESSAGE", cut or disconnect.
Its FILTER is the timeline's, as in: --fault 'delay=2s times=3 tool:refund'

With a command, the tap ends as the server does. It exits with 2 for wrong usage,
and with 3 if the server cannot be launched.`;

export function declareTap(program: Command, words: string[]): void {
  const samples = examples('tap -- node server.js', 'tap --listen 7000 --url https://example.com/mcp');
  program
    .command('tap')
    .usage('[--listen PORT] [options] TARGET')
    .description('sit between a real host and its server, and record what passes')
    .option('--name <name>', "the server's name in the capture")
    .option('--host <host>', "the host's name, such as Cursor")
    .option('--record <file>', 'record here, and not in the data folder')
    .option('--fault <rule>', "'EFFECT [times=N] [FILTER]', a fault to inject; repeatable", collect)
    .option('--server <name>', 'a server saved in the window, or one in --config')
    .option('--config <file>', "a host's config file")
    .optionsGroup('With a command:')
    .option('--env <KEY=VALUE>', 'set one more variable for the server; repeatable', collect)
    .option('--dotenv <file>', 'set the variables of a .env file')
    .option('--inherit-env', 'pass every variable on, as a tap always does')
    .option('--cwd <dir>', 'working folder (default: the current one)')
    .optionsGroup('With a URL:')
    .option('--url <url>', 'a server on Streamable HTTP or HTTP+SSE')
    .option('--listen <port>', 'serve it at http://127.0.0.1:PORT/mcp; 0 takes any free port', parsePort)
    .option('--header <header>', "'Name: value', to set on every request; repeatable", collect)
    .option('--ca <file>', 'a further certificate authority to trust')
    .option('--cert <file>', 'a client certificate')
    .option('--key <file>', "that certificate's key")
    .addHelpText('after', [TARGET_HELP, samples, EXIT_HELP].join('\n'))
    .allowExcessArguments()
    .action(async (flags, { args }: Command) => (await import('../tap.ts')).tap(flags, words, args));
}
