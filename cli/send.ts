import { EXIT, type ExitCode, printJson } from './output.ts';
import { jsonOfFlag, printReply, progressPrinter } from './reply.ts';
import { type SessionFlags, withServer } from './session.ts';

export async function send(
  method: string,
  flags: SessionFlags & { params?: string },
  words: string[],
): Promise<ExitCode> {
  const params = flags.params === undefined ? undefined : jsonOfFlag('--params', flags.params);
  return withServer(flags, words, async (connection) => {
    if (method.startsWith('notifications/')) {
      connection.notify(method, params);
      if (flags.json) printJson('{}');
      return EXIT.fine;
    }
    // A progress token would add params to a request that was meant to have none.
    const onProgress = params === undefined ? undefined : progressPrinter();
    return printReply(await connection.request(method, params, { onProgress }), flags.json ? 'json' : 'plain');
  });
}
