/** The gate between a renderer and the workspace: only these methods, and only with these arguments. */
import * as z from 'zod/mini';
import type { Answer, Commands } from '../../shared/api.ts';
import { STATS_COLUMNS } from '../../shared/capture/stats.ts';
import type { CaptureQueries } from '../../shared/capture/view.ts';
import { LIST_NAMES } from '../../shared/protocol/catalog.ts';
import { agentCommands } from './commands/agent.ts';
import { appCommands } from './commands/app.ts';
import { mcpAppCommands } from './commands/apps.ts';
import { breakpointCommands } from './commands/breakpoints.ts';
import { callCommands } from './commands/calls.ts';
import { checkCommands } from './commands/check.ts';
import { documentCommands } from './commands/documents.ts';
import { type Handlers, index, text } from './commands/handlers.ts';
import { hostTapCommands } from './commands/host-taps.ts';
import { hostCommands } from './commands/hosts.ts';
import { loadCommands } from './commands/load.ts';
import { mockCommands } from './commands/mocks.ts';
import { probeCommands } from './commands/probe.ts';
import { replayCommands } from './commands/replay.ts';
import { serverCommands } from './commands/servers.ts';
import { sessionCommands } from './commands/session.ts';
import { tapCommands } from './commands/taps.ts';
import { transferCommands } from './commands/transfer.ts';
import { reasonOf } from './failure.ts';
import { checked } from './servers/settings-schema.ts';
import type { Workspace } from './workspace.ts';

const list = z.enum(LIST_NAMES);

const QUERIES: { [Name in keyof CaptureQueries]: Handlers<CaptureQueries>[Name][0] } = {
  overview: z.tuple([]),
  rows: z.tuple([text, z.int(), index.check(z.lte(1000))]),
  position: z.tuple([text, index]),
  names: z.tuple([]),
  detail: z.tuple([index, z.int()]),
  children: z.tuple([index, index, index]),
  text: z.tuple([z.object({ entry: index, string: z.optional(index), from: index, length: index })]),
  hex: z.tuple([index, index, index]),
  catalog: z.tuple([list]),
  catalogChanges: z.tuple([]),
  definition: z.tuple([list, index]),
  lastCall: z.tuple([text, text]),
  sentAt: z.tuple([z.number()]),
  checkCall: z.tuple([index]),
  changes: z.tuple([text]),
  curl: z.tuple([index]),
  stats: z.tuple([z.object({ by: z.enum(STATS_COLUMNS), isAscending: z.boolean() }), index]),
};

export type Dispatch = (method: unknown, args: unknown) => Promise<Answer>;

export function dispatcherFor(workspace: Workspace): Dispatch {
  const commands: Handlers<Commands> = {
    ...appCommands(workspace),
    ...serverCommands(workspace),
    ...sessionCommands(workspace),
    ...callCommands(workspace),
    ...checkCommands(workspace),
    ...hostCommands(workspace),
    ...tapCommands(workspace),
    ...hostTapCommands(workspace),
    ...mockCommands(workspace),
    ...transferCommands(workspace),
    ...documentCommands(workspace),
    ...replayCommands(workspace),
    ...mcpAppCommands(workspace),
    ...agentCommands(workspace),
    ...loadCommands(workspace),
    ...probeCommands(workspace),
    ...breakpointCommands(workspace),
  };
  const run = (method: string, args: unknown[]): unknown => {
    if (Object.hasOwn(commands, method)) {
      const [schema, handler] = commands[method as keyof Commands];
      return (handler as (...args: unknown[]) => unknown)(...checked<unknown[]>(schema, args));
    }
    if (!Object.hasOwn(QUERIES, method)) throw new Error(`There is no method named ${method}.`);
    const name = method as keyof CaptureQueries;
    return workspace.query(checked(text, args[0]), name, checked<unknown[]>(QUERIES[name], args.slice(1)));
  };
  return async (method, args) => {
    try {
      return { value: await run(checked(text, method), checked(z.array(z.unknown()), args)) };
    } catch (error) {
      return { error: reasonOf(error) };
    }
  };
}
