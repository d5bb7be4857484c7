import * as z from 'zod/mini';
import type { TapCommands } from '../../../shared/api/taps.ts';
import { concealTarget } from '../../../shared/secrets/conceal.ts';
import { httpTarget, suggestName } from '../../../shared/servers/settings.ts';
import { maskerFor } from '../capture/target-masker.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, index, text } from './handlers.ts';

export function tapCommands({ taps, background }: Workspace): Handlers<TapCommands> {
  return {
    startTap: [
      z.tuple([text, index.check(z.lte(65_535))]),
      async (url, port) => {
        const target = httpTarget(url);
        const concealed = concealTarget(target);
        let problem = '';
        const tap = await (
          await import('../tap/http-tap.ts')
        ).tapHttp(port, {
          name: suggestName(concealed.target),
          target,
          tap: {},
          masker: maskerFor(concealed),
          offload: (line, secrets) => background.digest(line, secrets),
          warn: (warning) => (problem = warning),
        });
        const { capture, address } = tap;
        // With no capture it would not be listed, and so could not be stopped.
        if (capture === undefined) {
          await tap.close();
          throw new Error(problem);
        }
        taps.adopt(tap);
        return { capture, address };
      },
    ],
    stopTap: [z.tuple([text]), (capture) => taps.stop(capture)],
  };
}
