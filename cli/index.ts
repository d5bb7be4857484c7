/** The `tapline` command. Each subcommand loads only when it is run. */
import { Command, CommanderError } from 'commander';
import { addOpenArguments, splitAtCommand } from '../electron/engine/arguments.ts';
import { Failure } from '../electron/engine/failure.ts';
import { VERSION } from '../electron/engine/version.ts';
import { messageOf } from '../shared/format.ts';
import { EXIT, exit, printDiagnosis, warn } from './output.ts';
import { declareCall } from './usage/call.ts';
import { declareCheck } from './usage/check.ts';
import { examples, EXIT_HELP, TARGET_HELP } from './usage/common.ts';
import { declareExport } from './usage/export.ts';
import { declareList } from './usage/list.ts';
import { declareLoad } from './usage/load.ts';
import { declareMcp } from './usage/mcp.ts';
import { declareMock } from './usage/mock.ts';
import { declareProbe } from './usage/probe.ts';
import { declareReplay } from './usage/replay.ts';
import { declareSend } from './usage/send.ts';
import { declareShow } from './usage/show.ts';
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

// In the order of the help.
for (const declare of [
  declareList,
  declareCall,
  declareSend,
  declareCheck,
  declareShow,
  declareTap,
  declareReplay,
  declareMock,
  declareExport,
  declareProbe,
  declareLoad,
  declareMcp,
])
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
  if (!(error instanceof Failure)) {
    warn(messageOf(error));
    return exit(EXIT.usage);
  }
  printDiagnosis(error);
  return exit(error.stage === 'input' ? EXIT.found : EXIT.unreachable);
});
