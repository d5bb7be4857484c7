/** The replies that the model is drafting to servers' sampling requests. */
import { describeUsage } from '../../../shared/agent/conversation.ts';
import { SamplingRequest } from '../../../shared/agent/sampling.ts';
import type { AgentCommands, Wait } from '../../../shared/api/agent.ts';
import type { Workspace } from '../workspace.ts';
import type { Cast } from './agent-run.ts';

export class SamplingDrafts {
  private readonly open = new Map<string, { abort: AbortController; waits: Wait[] }>();

  constructor(private readonly workspace: Workspace) {}

  waits(id: string, askId: number): Wait[] | null {
    return this.open.get(`${id} ${askId}`)?.waits ?? null;
  }

  stop(id: string, askId: number): void {
    this.open.get(`${id} ${askId}`)?.abort.abort();
  }

  async draft(
    id: string,
    askId: number,
    { model, settings }: Pick<Cast, 'model' | 'settings'>,
  ): Promise<ReturnType<AgentCommands['draftSampling']>> {
    const { workspace } = this;
    const server = workspace.servers.get(id);
    const ask = server.asks.all.find((one) => one.id === askId);
    if (ask?.kind !== 'sampling') throw new Error('The server no longer waits for that answer.');
    if (this.waits(id, askId)) throw new Error('The model is already drafting this reply.');
    const sampling = new SamplingRequest(ask.params, settings, (text) => model.masker.text(text));
    const abort = new AbortController();
    const waits: Wait[] = [];
    this.open.set(`${id} ${askId}`, { abort, waits });
    workspace.progressed('agent');
    const unsubscribe = workspace.subscribe(() => server.asks.all.includes(ask) || abort.abort());
    try {
      const reply = await model.ask(settings.model, sampling.request, {
        signal: abort.signal,
        toolLabels: sampling.toolNames,
        waits(wait) {
          waits.push(wait);
          workspace.progressed('agent');
        },
      });
      const { usage } = reply;
      const text = `${settings.model} drafted a reply to a sampling request; ${describeUsage(usage)}`;
      if (server.entry.state === 'ready') server.live.connection.event('agent', text, { model: settings.model, usage });
      return { ...sampling.draftOf(reply), usage, omissions: [...sampling.omissions] };
    } catch (error) {
      if (abort.signal.aborted) return null;
      throw error;
    } finally {
      unsubscribe();
      this.open.delete(`${id} ${askId}`);
      workspace.progressed('agent');
    }
  }
}
