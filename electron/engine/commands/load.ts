import * as z from 'zod/mini';
import type { LoadCommands } from '../../../shared/api/load.ts';
import type { ServerLoads } from '../load/server-loads.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, text } from './handlers.ts';

export function loadCommands(workspace: Workspace): Handlers<LoadCommands> {
  const loads = new Map<string, ServerLoads>();
  workspace.beforeQuit.add(() => Promise.all(Array.from(loads.values(), (one) => one.stop())));
  const plan = z.partial(
    z.object({ rate: z.number(), concurrency: z.number(), count: z.number(), seconds: z.number() }),
  );
  return {
    startLoad: [
      z.tuple([text, z.object({ name: text, key: text, plan, allowWrites: z.boolean() })]),
      async (id, request) => {
        const { ServerLoads: Loads } = await import('../load/server-loads.ts');
        if (!loads.has(id)) loads.set(id, new Loads(workspace.servers.get(id), () => workspace.progressed('load')));
        await loads.get(id)!.start(request);
      },
    ],
    stopLoad: [z.tuple([text]), (id) => loads.get(id)?.stop()],
    loadRuns: [z.tuple([text]), (id) => loads.get(id)?.entries ?? []],
  };
}
