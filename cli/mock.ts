import { UsageError } from '../electron/engine/failure.ts';
import { Recording } from '../electron/engine/mock/recording.ts';
import type { Mock } from '../electron/engine/mock/session.ts';
import { serveStdio } from '../electron/engine/mock/stdio.ts';
import { plural } from '../shared/format.ts';
import { captureAt } from './capture-argument.ts';
import { EXIT, exit, warn } from './output.ts';
import { STOP_SIGNALS } from './signals.ts';

export async function mock(
  file: string,
  flags: { listen?: number; latency?: boolean },
  words: string[],
): Promise<void> {
  if (words.length > 0) throw new UsageError('A mock stands in for the server, so it takes no command.');
  // A host may close stderr, and still want its answers.
  process.stderr.on('error', () => {});
  const served: Mock = {
    recording: new Recording(await captureAt(file)),
    latency: flags.latency === true,
    answered: () => {},
    missed: (request, explanation) => warn(`Missed ${request}. ${explanation}`),
  };
  // An orderly exit removes the capture that an imported file was turned into.
  for (const signal of STOP_SIGNALS) process.once(signal, () => void exit(EXIT.fine));
  if (flags.listen === undefined) {
    await serveStdio(served, process.stdin, process.stdout);
    return exit(EXIT.fine);
  }
  const url = await (await import('../electron/engine/mock/http.ts')).serveHttp(served, flags.listen);
  warn(`Serving ${plural(served.recording.calls, 'recorded request')} at ${url}`);
}
