import { type Command, InvalidArgumentError } from 'commander';
import { examples } from './common.ts';

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port from 1 to 65535, or 0 for any free one.');
}

const MISS_HELP = `
A request that the capture does not hold gets an error that names the nearest one, and is told on stderr.`;

export function declareMock(program: Command, words: string[]): void {
  program
    .command('mock')
    .usage('FILE [--listen PORT] [--latency]')
    .description('serve a capture as a server, over stdio or HTTP')
    .argument('<file>', 'a capture')
    .option('--listen <port>', 'serve at http://127.0.0.1:PORT/mcp, and not on stdio; 0 takes any free port', parsePort)
    .option('--latency', 'take as long to answer as the server did')
    .addHelpText('after', [MISS_HELP, examples('mock run.tapline', 'mock run.tapline --listen 7000')].join('\n'))
    .action(async (file, flags) => (await import('../mock.ts')).mock(file, flags, words));
}
