import type { Command } from 'commander';
import { collect } from '../../electron/engine/target-flags.ts';
import { TARGET_IDS } from '../../shared/targets/ids.ts';
import { exit } from '../output.ts';
import { failOnOption, findingsFormatOption, serverCommand } from './common.ts';

export function declareCheck(program: Command, words: string[]): void {
  serverCommand(
    program,
    'check',
    '[FILE] ',
    'find what hosts and model APIs will reject, in a server, a capture or a JSON file of tools; calls no tool',
    'check --for claude-code,openai -- node server.js',
    'check tools.json --against released.tapline --format sarif',
  )
    .argument('[file]', 'a capture or a JSON file of tools, in place of a TARGET')
    .option('--for <ids>', `only these targets, whose rejections are then errors: ${TARGET_IDS.join(', ')}`, collect)
    .option('--against <file>', 'an earlier capture or file of tools, to find breaking changes')
    .addOption(failOnOption())
    .addOption(findingsFormatOption())
    .option('--silence <rule[:tool]>', 'leave out a rule, or its findings on one tool; repeatable', collect)
    .option(
      '--export <api>',
      "print the tools in an API's format instead: anthropic, openai-chat, openai-responses, gemini or bedrock",
    )
    .action(async (file, flags) => exit(await (await import('../check.ts')).check(file, flags, words)));
}
