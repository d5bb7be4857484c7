import * as z from 'zod/mini';
import type { AgentCommands } from '../../../shared/api/agent.ts';
import { AgentRun, type Cast } from '../agent/agent-run.ts';
import { modelSchema, ModelStore } from '../agent/model-store.ts';
import { Model } from '../agent/model.ts';
import { offersOf } from '../agent/offers.ts';
import { SamplingDrafts } from '../agent/sampling-drafts.ts';
import type { ManagedServer } from '../servers/managed-server.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, index, text } from './handlers.ts';

export function agentCommands(workspace: Workspace): Handlers<AgentCommands> {
  const runs = new Map<string, AgentRun>();
  const drafts = new SamplingDrafts(workspace);
  const changed = (): void => workspace.progressed('agent');
  // Read on first use, since the keychain may ask the user for leave.
  let loaded: ModelStore | undefined;
  const store = (): ModelStore => (loaded ??= new ModelStore(workspace.options.keychain));
  const chosenModel = (): Pick<Cast, 'model' | 'settings'> => {
    const { settings } = store();
    return { settings, model: new Model(store().endpoint(settings)) };
  };
  const serversOf = (ids: string[]): ManagedServer[] => [...new Set(ids)].map((id) => workspace.servers.get(id));
  const runOf = (owner: string): AgentRun => {
    if (!runs.has(owner))
      runs.set(owner, new AgentRun(changed, (...args) => workspace.background.worker.validate(...args)));
    return runs.get(owner)!;
  };
  const clear = (owner: string): void => {
    runs.get(owner)?.stop();
    runs.delete(owner);
    changed();
  };
  workspace.beforeQuit.add(() => runs.forEach((run) => run.stop()));
  // A removed server has no tab left to stop its run from.
  workspace.subscribe((event) => {
    if (event.type !== 'state') return;
    for (const owner of runs.keys()) if (!event.state.servers.some(({ id }) => id === owner)) clear(owner);
  });

  const key = z.nullable(text);
  const ask = z.tuple([text, index]);
  const choice = z.object({ servers: z.array(text), unticked: z.array(z.object({ server: text, tool: text })) });
  return {
    modelState: [z.tuple([]), () => store().state],
    saveModel: [
      z.tuple([modelSchema, key]),
      (settings, typed) => {
        store().save(settings, typed);
        changed();
      },
    ],
    listModels: [
      z.tuple([z.pick(modelSchema, { api: true, baseUrl: true }), key]),
      (endpoint, typed) => new Model(store().endpoint(endpoint, typed)).list(),
    ],
    agentTools: [z.tuple([z.array(text)]), async (ids) => (await offersOf(serversOf(ids))).map(({ shown }) => shown)],
    agentRun: [z.tuple([text, index]), (owner, revision) => runOf(owner).stateAfter(revision)],
    promptAgent: [
      z.tuple([text, text, choice]),
      async (owner, prompt, { servers: ids, unticked }) => {
        const servers = serversOf(ids);
        const offers = (await offersOf(servers)).filter(
          ({ shown }) => !unticked.some(({ server, tool }) => server === shown.server && tool === shown.tool),
        );
        runOf(owner).start(prompt, { ...chosenModel(), servers, offers });
      },
    ],
    decideAgentCall: [
      z.tuple([text, index, z.boolean()]),
      (owner, entry, isApproved) => runOf(owner).decide(entry, isApproved),
    ],
    stopAgent: [z.tuple([text]), (owner) => runOf(owner).stop()],
    clearAgent: [z.tuple([text]), clear],
    draftSampling: [ask, (server, id) => drafts.draft(server, id, chosenModel())],
    draftWaits: [ask, (server, id) => drafts.waits(server, id)],
    stopDraft: [ask, (server, id) => drafts.stop(server, id)],
  };
}
