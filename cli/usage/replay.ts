import { type Command, Option } from 'commander';
import { collect } from '../../electron/engine/target-flags.ts';
import { exit } from '../output.ts';
import { examples, EXIT_HELP, serverCommand } from './common.ts';

function withReportFlags(command: Command): Command {
  return command
    .option(
      '--ignore <pointer>',
      'leave out a path, such as /structuredContent/updated or TOOL:/content/*/text; repeatable',
      collect,
    )
    .addOption(new Option('--format <format>', 'how to print the outcome').choices(['text', 'json', 'junit']));
}

export function declareReplay(program: Command, words: string[]): void {
  withReportFlags(
    serverCommand(
      program,
      'replay',
      'FILE ',
      "send a capture's requests to a live server, and compare the replies",
      'replay run.tapline -- node server.js',
      'replay run.tapline --allow-writes --protocol 2026-07-28 --format junit --url http://localhost:3000/mcp',
    ),
  )
    .argument('<file>', 'a capture')
    .option('--allow-writes', 'also call the tools that are not marked read-only')
    .option('--filter <query>', 'only the requests that match, as in `tapline show`')
    .addOption(
      new Option('--pace <pace>', 'step waits for Enter before each request')
        .choices(['full', 'recorded', 'step'])
        .default('full'),
    )
    .option('--accept', 'make the new results the baseline; the earlier file is kept beside it')
    .action(async (file, flags) => exit(await (await import('../replay.ts')).replay(file, flags, words)));

  withReportFlags(
    program.command('diff').usage('FILE FILE [options]').description('compare the replies in two captures'),
  )
    .argument('<before>', 'a capture')
    .argument('<after>', 'another')
    .option('--json', 'print JSON alone on stdout')
    .addHelpText('after', [examples('diff released.tapline today.tapline'), EXIT_HELP].join('\n'))
    .action(async (before, after, flags) => exit(await (await import('../diff.ts')).diff(before, after, flags)));
}
