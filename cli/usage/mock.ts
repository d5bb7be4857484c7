import type { Command } from 'commander';
import { parsePort, examples } from './common.ts';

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
