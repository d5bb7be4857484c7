import type { Command } from 'commander';
import { exit } from '../output.ts';
import { examples } from './common.ts';

export function declareShow(program: Command): void {
  program
    .command('show')
    .usage('FILE [options]')
    .description("print a capture's timeline")
    .argument('<file>', 'a capture, or a file that Tapline imports')
    .option('--filter <query>', 'only what matches every term')
    .option('--json', 'print one record a line')
    .option('--curl', 'print each HTTP request as a curl command')
    .addHelpText(
      'after',
      `
Filter terms:
  word, "some words"   anywhere in a payload
  method:NAME          tool:NAME          from:client|server|tapline
  method:=NAME         tool:=NAME         that name alone
  is:error             also problem, ok, waiting, frame, request, notification, stderr, noise, event, http, noted
  dur>100ms            size>10kb          also <, >= and <=
  -TERM                not
${examples(`show run.tapline --filter 'tool:refund is:error'`, 'show run.tapline --json | jq -r .raw')}`,
    )
    .action(async (file, flags) => exit(await (await import('../show.ts')).show(file, flags)));
}
