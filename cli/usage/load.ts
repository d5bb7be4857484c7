import type { Command } from 'commander';
import { LOAD_DEFAULTS, LOAD_LIMITS } from '../../shared/load/plan.ts';
import { exit } from '../output.ts';
import { serverCommand } from './common.ts';

export function declareLoad(program: Command, words: string[]): void {
  const { concurrency, concurrencyAtRate, count } = LOAD_DEFAULTS;
  serverCommand(
    program,
    'load',
    'CALL [key=value…] ',
    'repeat a saved call or a tool, and report throughput, errors and latency',
    'load search query=fees --concurrency 16 --count 5000 -- node server.js',
    `load 'Big search' --rate 200 --duration 30 --server notes`,
    `load 'Big search' --calls notes.calls.json --json --url http://localhost:3000/mcp`,
  )
    .argument('<call>', 'the name of a saved call, or of a tool')
    .argument('[key=value...]', "arguments, as for `call`; they add to a saved call's")
    .option('--args <json>', "arguments as JSON, in place of a saved call's")
    .option('--calls <file>', "a file of saved calls (default: the saved server's)")
    .option(
      '--concurrency <calls>',
      `calls in flight, up to ${LOAD_LIMITS.concurrency} (default: ${concurrency}); with --rate, the cap on them (default: ${concurrencyAtRate})`,
      Number,
    )
    .option('--rate <calls>', `calls a second, however slow the replies; up to ${LOAD_LIMITS.rate}`, Number)
    .option(
      '--count <calls>',
      `end after this many, up to ${LOAD_LIMITS.count} (default: ${count}, or none with --duration)`,
      Number,
    )
    .option('--duration <seconds>', `stop sending after this long, up to ${LOAD_LIMITS.seconds}`, Number)
    .option('--allow-writes', 'repeat a tool that is not marked read-only')
    .action(async (name, pairs, flags) => exit(await (await import('../load.ts')).load(name, pairs, flags, words)));
}
