/** The `tapline` command. Each subcommand loads only when it is run. */
import { Command, CommanderError, Option } from 'commander';
import { addOpenArguments, splitAtCommand } from '../electron/engine/arguments.ts';
import { Failure } from '../electron/engine/failure.ts';
import { collect, parseSeconds } from '../electron/engine/target-flags.ts';
import { VERSION } from '../electron/engine/version.ts';
import { messageOf } from '../shared/format.ts';
import { LEVELS } from '../shared/rules/rule.ts';
import { TARGET_IDS } from '../shared/targets/ids.ts';
import { EXIT, exit, printDiagnosis, warn } from './output.ts';
import { examples, EXIT_HELP, serverCommand, TARGET_HELP } from './usage/common.ts';
import { declareExport } from './usage/export.ts';
import { declareLoad } from './usage/load.ts';
import { declareMcp } from './usage/mcp.ts';
import { declareMock } from './usage/mock.ts';
import { declareProbe } from './usage/probe.ts';
import { declareReplay } from './usage/replay.ts';
import { declareTap } from './usage/tap.ts';

// It was set for this process, and would turn a server that is built on Electron into plain Node.
if (process.versions.electron) delete process.env.ELECTRON_RUN_AS_NODE;

const { own, command: words } = splitAtCommand(process.argv.slice(2));
const program = new Command('tapline')
  .description('Debug Model Context Protocol servers. With no command, opens the window.')
  .usage('[FILE | TARGET] [--browser]\n       tapline COMMAND [options] TARGET')
  .version(VERSION)
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({ outputError: (text) => warn(text.trimEnd().replace(/^error: /, '')) })
  .showHelpAfterError('Add --help for the usage.');

serverCommand(
  program,
  'list',
  '',
  "print a server's identity, capabilities and whole catalog",
  'list -- npx -y @modelcontextprotocol/server-everything',
  `list --json --url https://example.com/mcp --header 'X-Api-Key: …'`,
)
  .allowExcessArguments()
  .action(async (flags, { args }: Command) => exit(await (await import('./list.ts')).list(flags, words, args)));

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
  .action(async (tool, pairs, flags) => exit(await (await import('./call.ts')).call(tool, pairs, flags, words)));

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
  .action(async (method, flags) => exit(await (await import('./send.ts')).send(method, flags, words)));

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
  .addOption(new Option('--fail-on <level>', 'the least severity that exits with 1').choices(LEVELS).default('error'))
  .addOption(new Option('--format <format>', 'how to print the findings').choices(['text', 'json', 'sarif', 'junit']))
  .option('--silence <rule[:tool]>', 'leave out a rule, or its findings on one tool; repeatable', collect)
  .option(
    '--export <api>',
    "print the tools in an API's format instead: anthropic, openai-chat, openai-responses, gemini or bedrock",
  )
  .action(async (file, flags) => exit(await (await import('./check.ts')).check(file, flags, words)));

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
  is:error             also problem, ok, waiting, frame, request, notification, stderr, noise, event, http
  dur>100ms            size>10kb          also <, >= and <=
  -TERM                not
${examples(`show run.tapline --filter 'tool:refund is:error'`, 'show run.tapline --json | jq -r .raw')}`,
  )
  .action(async (file, flags) => exit(await (await import('./show.ts')).show(file, flags)));

for (const declare of [declareTap, declareReplay, declareMock, declareExport, declareProbe, declareLoad, declareMcp])
  declare(program, words);

addOpenArguments(program)
  .helpCommand(true)
  .addHelpText(
    'after',
    [
      TARGET_HELP,
      examples('-- python server.py', 'run.tapline', 'list -- node server.js', 'call --help'),
      EXIT_HELP,
    ].join('\n'),
  )
  .action(async (file, flags) => (await import('./open.ts')).open(file, flags, words, program));

program.parseAsync(own, { from: 'user' }).catch((error: unknown) => {
  if (error instanceof CommanderError) return exit(error.exitCode === 0 ? EXIT.fine : EXIT.usage);
  printDiagnosis(error instanceof Failure ? error : { message: messageOf(error), evidence: [] });
  return exit(!(error instanceof Failure) ? EXIT.usage : error.stage === 'input' ? EXIT.found : EXIT.unreachable);
});
