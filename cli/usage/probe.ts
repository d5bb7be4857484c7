import { type Command, InvalidArgumentError } from 'commander';
import { collect, parseSeconds } from '../../electron/engine/target-flags.ts';
import { MAX_PROBE_CALLS, MAX_SEED, PROBE_DEFAULTS } from '../../shared/api/probe.ts';
import { exit } from '../output.ts';
import { failOnOption, findingsFormatOption, serverCommand } from './common.ts';

const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

export function declareProbe(program: Command, words: string[]): void {
  const command = serverCommand(
    program,
    'probe',
    '[--tool NAME] [--seed N] ',
    'call read-only tools with valid, boundary and invalid arguments, and report what breaks',
    'probe -- node server.js',
    'probe --tool refund --seed 7 --save shop.calls.json -- python server.py',
  )
    .option('--tool <name>', 'call only this tool, even if it is not marked read-only; repeatable', collect)
    .option('--seed <number>', 'make the same calls as an earlier run (default: a new one)', wholeNumber(0, MAX_SEED))
    .option('--max-calls <count>', 'the most calls in all', wholeNumber(1, MAX_PROBE_CALLS), PROBE_DEFAULTS.calls)
    .option('--max-time <seconds>', 'the longest that it runs', parseSeconds, PROBE_DEFAULTS.seconds)
    .option('--save <file>', "add each finding's call to a file of saved calls")
    .addOption(failOnOption())
    .addOption(findingsFormatOption())
    .action(async (flags) => exit(await (await import('../probe.ts')).probe(flags, words)));
  command.options.find(({ long }) => long === '--timeout')!.description =
    `a call with no reply for this long is a hang (default: ${PROBE_DEFAULTS.timeout})`;
}
