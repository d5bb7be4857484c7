import { type ReactNode, useState } from 'react';
import { describeUsage } from '../../shared/agent/conversation.ts';
import type { AgentCommands } from '../../shared/api/agent.ts';
import { messageOf, oneLine } from '../../shared/format.ts';
import { ModelButton, useModel } from '../agent/model-dialog.tsx';
import { Arguments, Omissions, Problem, Waits } from '../agent/parts.tsx';
import { api } from '../api.ts';
import { attempt, useJobVersion } from '../store.ts';
import { useQuery } from '../use-query.ts';

export type Drafted = NonNullable<ReturnType<AgentCommands['draftSampling']>>;

interface ModelDraftProps {
  server: string;
  ask: number;
  drafted: Drafted | undefined;
  onDraft(drafted: Drafted | undefined): void;
}

/** Nothing goes to the model before the click, and nothing to the server before Reply. */
export function ModelDraft({ server, ask, drafted, onDraft }: ModelDraftProps): ReactNode {
  const model = useModel();
  const version = useJobVersion('agent');
  const { value: waits } = useQuery(() => api.draftWaits(server, ask), [server, ask, version]);
  const [problem, setProblem] = useState<string>();
  const draft = (): void => {
    setProblem(undefined);
    api.draftSampling(server, ask).then(
      (made) => made && onDraft(made),
      (error: unknown) => setProblem(messageOf(error)),
    );
  };
  const { settings } = model ?? {};
  const status = (): string | undefined => {
    if (waits) return 'The model is writing…';
    if (!drafted) return settings && `Sends this request to ${URL.parse(settings.baseUrl)?.host}.`;
    const cutOff = drafted.stopReason === 'maxTokens' ? ', and cut off by the limit on tokens' : '';
    return `Drafted${cutOff}: ${describeUsage(drafted.usage)}. Review it, then reply.`;
  };
  return (
    <>
      <div className="line wrap">
        {settings && (
          <button className="button" onClick={waits ? () => attempt(api.stopDraft(server, ask)) : draft}>
            {waits ? 'Stop drafting' : `Draft with ${oneLine(settings.model, 60)}`}
          </button>
        )}
        {drafted && (
          <button className="button" onClick={() => onDraft(undefined)}>
            Discard the draft
          </button>
        )}
        {model && <ModelButton model={model} />}
        <span className="dim small" role="status">
          {status()}
        </span>
      </div>
      {drafted && <Omissions omissions={drafted.omissions} />}
      {waits && <Waits waits={waits} isLive />}
      {problem && <Problem title="The model gave no draft" text={problem} />}
    </>
  );
}

export function DraftedCalls({ calls }: Pick<Drafted, 'calls'>): ReactNode {
  return calls.map(({ id, name, json }) => (
    <div key={id} className="labelled">
      <span>
        Calls <code>{oneLine(name, 200)}</code> with
      </span>
      <Arguments json={json} />
    </div>
  ));
}
