/** What the declarations of the commands share. They load at every start, so they import little. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import { addTargetFlags, collect } from '../../electron/engine/target-flags.ts';
import { LEVELS } from '../../shared/rules/rule.ts';

export const TARGET_HELP = `
TARGET is "-- COMMAND [ARG…]", "--url URL", "--server NAME" or "[--server NAME] --config FILE".`;

export const EXIT_HELP = `
Exit codes:
  0  fine
  1  the server answered with an error, listed something invalid, or failed a check
  2  wrong usage or an unreadable file
  3  the server could not be reached, died or did not answer`;

export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  tapline ${line}`).join('\n')}`;

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port from 1 to 65535, or 0 for any free one.');
}

export const failOnOption = (): Option =>
  new Option('--fail-on <level>', 'the least severity that exits with 1').choices(LEVELS).default('error');

export const findingsFormatOption = (): Option =>
  new Option('--format <format>', 'how to print the findings').choices(['text', 'json', 'sarif', 'junit']);

export function serverCommand(
  program: Command,
  name: string,
  usage: string,
  description: string,
  ...samples: string[]
): Command {
  return addTargetFlags(program.command(name).usage(`${usage}[options] TARGET`).description(description))
    .optionsGroup('Answering the server:')
    .option('--elicit <answer>', 'accept, decline, cancel, or the content as JSON; repeatable', collect)
    .option('--sample <answer>', 'the text of a sampled message, or a whole result as JSON; repeatable', collect)
    .option('--login', 'sign in through a browser even with no terminal')
    .option('--allow-private', 'follow a public server to a private address')
    .optionsGroup('Options:')
    .option('--json', 'print JSON alone on stdout')
    .option('--record <file>', 'write a capture of the run')
    .addHelpText('after', [TARGET_HELP, examples(...samples), EXIT_HELP].join('\n'));
}
